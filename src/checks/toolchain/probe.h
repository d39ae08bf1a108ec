/* Builds and runs the test units of probes/, which the program carries as text. */
#pragma once

#include "checks/toolchain/state.h"
#include "diagnose/diagnose.h"

typedef struct {
    const char *name, *text;
} ProbeSource;

/* Ends with a zeroed one. The build writes it. */
extern const ProbeSource probe_sources[];

/* One command that was run on our own account. */
typedef struct {
    bool has_passed;
    bool was_cut_short; /* it could not start or end, so it proves nothing */
    Strings argv;
    const char *output;     /* all that it printed */
    const char *diagnostic; /* unless it passed, the one line that says why */
} ProbeResult;

typedef struct {
    const char *unit;   /* "runtime.c" */
    const char *output; /* the program's name in the scratch folder */
    Strings compiler;   /* empty: the chosen C compiler */
    Strings environment;
    bool uses_cuda; /* gets the toolkit's folders */
    Strings before; /* flags that precede the user's */
    Strings after;  /* objects and libraries */
} ProbeBuild;

bool probes_write(const Toolchain *tools, Error *error);
const char *probe_path(const Toolchain *tools, const char *name);

ProbeResult probe_command(const Toolchain *tools, Strings argv, Strings environment);
/* Compiles and links as configure would, with the user's CPPFLAGS, CFLAGS, LDFLAGS and LIBS. */
ProbeResult probe_build(const Toolchain *tools, const ProbeBuild *build);
/* The same with the MPI wrapper (mpi_link.c). */
ProbeResult mpi_build(const Toolchain *tools, ProbeBuild build);
/* Runs a program that was built, with a short time limit. */
ProbeResult probe_run(const Toolchain *tools, const char *program, Strings environment);
/* The same, for the path of such a program with its arguments. */
ProbeResult probe_run_with(const Toolchain *tools, Strings argv, Strings environment);

/* The VALUE of the first "probe: KEY=VALUE" in the output of a unit, or in the built unit. */
const char *probe_find_value(Arena *arena, const char *bytes, size_t size, const char *key);
const char *probe_value(const Toolchain *tools, const ProbeResult *result, const char *key);
unsigned probe_number(const Toolchain *tools, const ProbeResult *result, const char *key);

/* The causes that the words of a failed tool show. */
Findings probe_causes(Toolchain *tools, const ProbeResult *result);
/*
 * Reports a failed build under the headline MESSAGE, with the cause that the tool's words show. If
 * they show none, SUBJECT is reported as unchecked.
 */
void probe_report_failure(Toolchain *tools, Report *report, const ProbeResult *result,
                          Severity severity, const char *subject, const char *message);
