/* Builds and runs the test units of probes/, which the program carries as text. */
#pragma once

#include "checks/toolchain/rig.h"
#include "diagnose/verdict.h"

typedef struct {
    const char *name, *text;
} Unit;

/* Ends with a zeroed one. The build writes it. */
extern const Unit units[];

/* One command that was run on our own account. */
typedef struct {
    bool has_passed;
    bool was_cut_short; /* it could not start or end, so it proves nothing */
    Strings argv;
    const char *output;     /* all that it printed */
    const char *diagnostic; /* unless it passed, the one line that says why */
} Trial;

typedef struct {
    const char *unit;   /* "runtime.c" */
    const char *output; /* the program's name in the rig's folder */
    Strings compiler;   /* empty: the rig's */
    Strings environment;
    bool uses_cuda; /* gets the toolkit's folders */
    Strings before; /* flags that precede the user's */
    Strings after;  /* objects and libraries */
} Build;

bool units_write(const Rig *rig, Error *error);
const char *rig_path(const Rig *rig, const char *name);

Trial trial_command(const Rig *rig, Strings argv, Strings environment);
/* Compiles and links as configure would, with the user's CPPFLAGS, CFLAGS, LDFLAGS and LIBS. */
Trial trial_build(const Rig *rig, const Build *build);
/* The same with the MPI wrapper (mpi_link.c). */
Trial mpi_build(const Rig *rig, Build build);
/* Runs a program that was built, with a short time limit. */
Trial trial_run(const Rig *rig, const char *program, Strings environment);

/* The VALUE of the first "probe: KEY=VALUE" in the output of a unit, or in the built unit. */
const char *probe_fact(Arena *arena, const char *bytes, size_t size, const char *key);
const char *trial_fact(const Rig *rig, const Trial *trial, const char *key);
unsigned trial_number(const Rig *rig, const Trial *trial, const char *key);

/* The causes that the words of a failed tool show. */
Findings trial_causes(Rig *rig, const Trial *trial);
/*
 * Reports a failed build under the headline MESSAGE, with the cause that the tool's words show. If
 * they show none, SUBJECT is reported as unchecked.
 */
void trial_report(Rig *rig, Report *report, const Trial *trial, Severity severity,
                  const char *subject, const char *message);
