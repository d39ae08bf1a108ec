/*
 * Builds and runs probes: the test programs in probes/, whose sources are embedded in cuda-probe.
 */
#pragma once

#include "checks/toolchain/state.h"
#include "diagnose/diagnose.h"

typedef struct {
    const char *name, *text;
} ProbeSource;

/* Ends with a zeroed entry. probes/embed.sh generates it. */
extern const ProbeSource probe_sources[];

/* The result of one command that builds or runs a probe. */
typedef struct {
    bool has_passed;
    bool was_cut_short; /* it could not start or finish, so it proves nothing */
    Strings argv;
    const char *output;     /* its standard output and standard error */
    const char *diagnostic; /* if it failed, the one line that best says why */
} ProbeResult;

typedef struct {
    const char *unit;   /* the source, such as "runtime.c" */
    const char *output; /* the program's name in the scratch directory */
    Strings compiler;   /* if empty, the chosen C compiler */
    Strings environment;
    bool uses_cuda; /* add the toolkit's include and library directories */
    Strings before; /* flags that precede the user's */
    Strings after;  /* objects and libraries */
} ProbeBuild;

/* Writes the sources of all probes to the scratch directory. */
bool probes_write(const Toolchain *tools, Error *error);
const char *probe_path(const Toolchain *tools, const char *name);

ProbeResult probe_command(const Toolchain *tools, Strings argv, Strings environment);
/* Compiles and links as configure would, with the user's CPPFLAGS, CFLAGS, LDFLAGS and LIBS. */
ProbeResult probe_build(const Toolchain *tools, const ProbeBuild *build);
/* Like probe_build(), with the MPI wrapper as the compiler. */
ProbeResult mpi_build(const Toolchain *tools, ProbeBuild build);
/* Runs a program that was built, with a short time limit. */
ProbeResult probe_run(const Toolchain *tools, const char *program, Strings environment);
/* Like probe_run(), where ARGV is the program's path and its arguments. */
ProbeResult probe_run_with(const Toolchain *tools, Strings argv, Strings environment);

/*
 * A probe reports by "probe: KEY=VALUE" lines, in its output or as strings in its binary. These
 * return the first VALUE for KEY, or NULL or 0 if there is none.
 */
const char *probe_find_value(Arena *arena, const char *bytes, size_t size, const char *key);
const char *probe_value(const Toolchain *tools, const ProbeResult *result, const char *key);
unsigned probe_number(const Toolchain *tools, const ProbeResult *result, const char *key);

/* Returns the causes that a failed tool's messages show. */
Findings probe_causes(Toolchain *tools, const ProbeResult *result);
/*
 * Reports a failed build under the headline MESSAGE, with the cause that the tool's messages show.
 * If they show none, SUBJECT is reported as unchecked.
 */
void probe_report_failure(Toolchain *tools, Report *report, const ProbeResult *result,
                          Severity severity, const char *subject, const char *message);
