/*
 * Owns what must not outlive the program: child processes and the scratch folder. It clears both
 * away at the end of a run, on exit(), and on each signal that is sent to end a program.
 */
#pragma once

#include "base/arena.h"
#include "base/error.h"

#include <sys/types.h>

typedef struct Cleanup Cleanup;

/* Call it once, before any other thread starts. */
Cleanup *cleanup_start(void);

/* A private folder under TMPDIR, made at the first call. NULL on failure. */
const char *cleanup_scratch(Cleanup *cleanup, Error *error);

/* Has such a signal call ACTION(DATA, signal) first, on another thread. NULL: nothing. */
void cleanup_before_signal(Cleanup *cleanup, void (*action)(void *, int), void *data);

/* Puts signals back as they were at the start, for a program that is about to take our place. */
void cleanup_restore_signals(const Cleanup *cleanup);

/*
 * Starts a child, and puts it on record; with OWN_GROUP, all of its descendants too. The child
 * calls BECOME(DATA), which shares our memory, may only make system calls, and ends in exec().
 */
pid_t cleanup_spawn(Cleanup *cleanup, bool own_group, void (*exec_child)(const void *),
                    const void *data);
/* Waits for such a child to end, ends its group, and returns its wait status. */
int cleanup_reap(Cleanup *cleanup, pid_t child);
