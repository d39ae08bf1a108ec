/* Runs a build, for real or in a private view, and sees each step of it. */
#pragma once

#include "runner/processes.h"
#include "runner/shortcuts/shortcuts.h"

enum { MESSAGE_LIMIT_MIB = 32 }; /* for one recipe in a view */

typedef struct {
    Strings argv;
    const char *dir;         /* NULL: ours */
    const PrivateView *view; /* that the calling thread is in; NULL for a real build */
    Shortcuts *shortcuts;    /* for a view; or NULL */
    bool output_to_stderr;   /* of a real build, so that standard output is for the report alone */
    Strings environment;     /* NAME=VALUE, in addition to ours */
    bool keeps_console;  /* as for a configure step. A real build's output is passed on as well */
    bool skips_messages; /* in a view: those of each process are not seen, which saves a stop for
                            each write */
    /*
     * A step that is no probe has ended, and its parent does not know yet. FAILURE is NULL if it
     * has succeeded. STEP lasts only if it links or has failed. One thread at a time calls it.
     * May be NULL.
     */
    void (*step_ended)(void *data, const BuildStep *step, const BuildFailure *failure);
    /* In a view: make or ninja has given up a target because of FAILURE. May be NULL. */
    void (*target_failed)(void *data, const BuildFailure *failure);
    void *data;
} BuildRequest;

/* A compile or a link that has failed in a configure step. */
typedef struct {
    Strings argv;
    const char *messages; /* which are seen only in a view */
} FailedProbe;

typedef struct {
    const char *text; /* what was printed; NULL unless it was kept */
    VEC(FailedProbe) failed_probes;
} BuildConsole;

/* The last configure step that was run, and not by make or ninja. Its ARGV is empty if none was. */
typedef struct {
    Strings argv;
    const char *dir;
    int64_t started_at; /* as path_modified() counts */
    int status;
} ConfigureProcess;

typedef struct {
    int status;       /* as in the shell: 128 plus the signal that ended it */
    int ptrace_error; /* the errno with which tracing was refused, so that it ran unseen; or 0 */
    BuildFailures failures;
    size_t compiles, links;
    const char *tool_dir;   /* where the first make or ninja works, or NULL */
    Strings make_variables; /* those that it was given */
    const char *client;     /* the first program that has its work done elsewhere, or NULL */
    BuildConsole console;
    ConfigureProcess configure;
    /* These are for a view. */
    const char
        *stop_reason; /* why a recipe was stopped, even one whose failure did no harm; or NULL */
    const char *stopped_program; /* the newest one that was running in that recipe; or NULL */
    Map products_run;            /* the paths of the programs that the build has made, and run */
    Strings left_running; /* the programs that were still running at the end, and were killed */
} BuildResult;

/* False if it cannot be started. */
bool build_run(const Context *context, const BuildRequest *request, BuildResult *result,
               Error *error);

/* The last line of CONSOLE that is not blank, shortened; or "". */
const char *last_printed_line(Arena *arena, const BuildConsole *console);
