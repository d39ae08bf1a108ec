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
    /*
     * A step that is no probe has ended, and its parent does not know yet. FAILURE is NULL if it
     * has succeeded. STEP lasts only if it links or has failed. One thread at a time calls it.
     */
    void (*step_ended)(void *data, const BuildStep *step, const BuildFailure *failure);
    /* In a view: make or ninja has given up a target because of FAILURE. May be NULL. */
    void (*target_failed)(void *data, const BuildFailure *failure);
    void *data;
} BuildRequest;

typedef struct {
    int status;  /* as in the shell: 128 plus the signal that ended it */
    int refusal; /* the errno with which tracing was refused, so that it ran unseen; or 0 */
    BuildFailures failures;
    size_t compiles, links;
    const char *tool_dir;   /* where the first make or ninja works, or NULL */
    Strings make_variables; /* those that it was given */
    const char *client;     /* the first program that has its work done elsewhere, or NULL */
    /* These are for a view. */
    const char
        *hindrance;   /* why a recipe was stopped, even one whose failure did no harm; or NULL */
    Map products_run; /* the paths of the programs that the build has made, and run */
    Strings left_running; /* the programs that were still running at the end, and were killed */
} BuildResult;

/* False if it cannot be started. */
bool build_run(const Context *context, const BuildRequest *request, BuildResult *result,
               Error *error);
