/* Runs another program without a shell, and captures its output. Any thread may call these. */
#pragma once

#include "base/context.h"

enum { PROCESS_OUTPUT_LIMIT_MIB = 256 };

/* What to run. Only `argv` is required. */
typedef struct {
    Strings argv;
    const char *program;              /* the file to run, or NULL to look argv[0] up on our PATH */
    const char *title;                /* its name in error messages, or NULL for argv[0] */
    const char *dir;                  /* its working directory, or NULL for ours */
    Strings environment;              /* changes to our environment, as for environment_set() */
    const Strings *whole_environment; /* if set, the exact environment to use instead */
    unsigned timeout_seconds;         /* 0 for the context's timeout */
    /*
     * Set for a command that the user gave us to run. It inherits our standard input and output,
     * process group and environment, and has no time limit. Its standard error is both passed
     * through and captured.
     *
     * Any other process reads /dev/null, runs with LC_ALL=C in the sandbox, and has the scratch
     * directory as TMPDIR.
     */
    bool transparent;
    bool runs_unsandboxed; /* skip the sandbox: our probes need devices and shared memory */
} Process;

typedef struct {
    int status; /* the exit status, or 128 plus the number of the signal, as in a shell */
    int signal; /* the signal that killed it, or 0 */
    bool has_timed_out;
    char *out;
    char *err; /* without colour codes, which would hide a message from the diagnosis */
} Outcome;

/*
 * Runs PROCESS to its end, and fills in OUTCOME, whose output is allocated in ARENA. A non-zero
 * exit status is not a failure. Returns false if the program could not be started, timed out, ran
 * out of disk space, or printed more than PROCESS_OUTPUT_LIMIT_MIB.
 */
bool process_run(const Context *context, Arena *arena, const Process *process, Outcome *outcome,
                 Error *error);

/*
 * Replaces this process with ARGV. No cleanup is done, so the scratch directory must not exist yet.
 * It returns, with false, only if exec() fails.
 */
bool process_exec(const Context *context, Strings argv, Error *error);

/* Runs ARGV and returns its standard output. Returns NULL unless it exits with status 0. */
char *process_output(const Context *context, Arena *arena, Strings argv, Error *error);

/*
 * Returns the system's error message if the program failed on a full disk, a quota or a file size
 * limit, or else NULL. The other messages of such a program are misleading.
 */
const char *outcome_disk_full_error(const Outcome *outcome);

/* Returns the line of the program's output that best explains its failure. */
const char *outcome_reason(Arena *arena, const Outcome *outcome);
