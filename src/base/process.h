/* Runs other programs, never through a shell. Any thread may call it. */
#pragma once

#include "base/context.h"

enum { PROCESS_OUTPUT_LIMIT_MIB = 256 };

typedef struct {
    Strings argv;
    const char *program; /* the file to run; NULL: the first word, as found on our PATH */
    const char *title;   /* what messages call it; NULL: its first word */
    const char *dir;     /* NULL: ours */
    Strings environment; /* NAME=VALUE sets a variable, and a bare NAME removes it */
    const Strings *whole_environment; /* to be used as it is, in place of ours; or NULL */
    unsigned timeout_seconds;         /* 0: the context's */
    /*
     * The user's own command: it keeps our standard input and output, process group and
     * environment, and has no time limit. Its standard error is both passed on and captured.
     * Any other reads nothing, speaks English, and runs in the sandbox, with TMPDIR in there.
     */
    bool transparent;
    bool is_own_program; /* it needs devices and shared memory, and so runs outside the sandbox */
} Process;

typedef struct {
    int status; /* the exit status; 128 plus the signal that ended it, as in the shell */
    int signal; /* that signal, or 0 */
    bool has_timed_out;
    char *out, *err;
} Outcome;

/* False if it could not be started, ran out of time or disk space, or printed past the limit. */
bool process_run(const Context *context, Arena *arena, const Process *process, Outcome *outcome,
                 Error *error);

/* Replaces this program, which must have no scratch folder yet. Returns only if it cannot: false.
 */
bool process_become(const Context *context, Strings argv, Error *error);

/* The standard output of a program that succeeds. Otherwise NULL, with its diagnostic in ERROR. */
char *process_output(const Context *context, Arena *arena, Strings argv, Error *error);

/* The system's words if it failed on a full disk, after which its messages mislead; else NULL. */
const char *outcome_lack_of_room(const Outcome *outcome);

/* The line that says best why a program failed. */
const char *outcome_reason(Arena *arena, const Outcome *outcome);
