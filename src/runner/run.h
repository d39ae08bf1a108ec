/* Runs a build, for real or in a private view, and observes its compiles, links and failures. */
#pragma once

#include "runner/processes.h"
#include "runner/shortcuts/shortcuts.h"

enum { MESSAGE_LIMIT_MIB = 32 }; /* the output limit for one recipe in a view */

typedef struct {
    Strings argv;
    const char *dir;         /* NULL for the current directory */
    const PrivateView *view; /* the calling thread's view; NULL for a real build */
    Shortcuts *shortcuts;    /* only in a view; may be NULL */
    bool output_to_stderr;   /* for a real build: keep standard output free for the report */
    Strings environment;     /* NAME=VALUE settings to add to our environment */
    bool keeps_console;      /* collect the output; a real build still prints it too */
    /* In a view, do not collect each process's error output. This saves a stop at every write. */
    bool skips_messages;
    /*
     * Optional. Called when a step other than a configure test has ended, before its parent
     * resumes. FAILURE is NULL on success. STEP stays valid only if it is a link or has failed.
     * Calls are serialized.
     */
    void (*step_ended)(void *data, const BuildStep *step, const BuildFailure *failure);
    /* Optional. Called in a view when make or ninja abandons a target because of FAILURE. */
    void (*target_failed)(void *data, const BuildFailure *failure);
    void *data;
} BuildRequest;

/* A compile or a link that has failed in a configure step. */
typedef struct {
    Strings argv;
    const char *messages; /* collected only in a view */
} FailedProbe;

typedef struct {
    const char *text; /* the build's output; NULL unless keeps_console was set */
    VEC(FailedProbe) failed_probes;
} BuildConsole;

/* The last configure step that was not started by make or ninja. ARGV is empty if none ran. */
typedef struct {
    Strings argv;
    const char *dir;
    int64_t started_at; /* comparable with path_modified() */
    int status;
} ConfigureProcess;

typedef struct {
    int status;       /* the exit status, or 128 plus the signal */
    int ptrace_error; /* the errno if ptrace was refused and it ran untraced, else 0 */
    BuildFailures failures;
    size_t compiles, links;
    const char *tool_dir;   /* the directory of the first make or ninja, or NULL */
    Strings make_variables; /* the NAME=VALUE arguments of that make */
    const char *client;     /* the first program for which program_is_client() held, or NULL */
    BuildConsole console;
    ConfigureProcess configure;
    /* The remaining members are set only in a view. */
    const char *stop_reason;     /* why we killed a recipe, even a harmless one, or NULL */
    const char *stopped_program; /* the newest program running in that recipe, or NULL */
    Map products_run;            /* the paths of the programs that the build both made and ran */
    Strings left_running;        /* the programs that outlived the build and were killed */
} BuildResult;

/* Returns false if the build cannot be started. */
bool build_run(const Context *context, const BuildRequest *request, BuildResult *result,
               Error *error);

/* Returns the last non-blank line of CONSOLE, shortened if it is long, or "". */
const char *last_printed_line(Arena *arena, const BuildConsole *console);
