/*
 * Tracks what must not outlive the program: its child processes and its scratch directory. The
 * children are killed and the directory is removed when the program exits, or receives a signal
 * that would terminate it.
 */
#pragma once

#include "base/arena.h"
#include "base/error.h"

#include <sys/types.h>

typedef struct Cleanup Cleanup;

/* Sets up the signal and exit handling. Call it once, before any other thread starts. */
Cleanup *cleanup_start(void);

/* Returns the scratch directory, which the first call creates under TMPDIR, or NULL on failure. */
const char *cleanup_scratch(Cleanup *cleanup, Error *error);

/*
 * Registers ACTION(DATA, signal), to be called on another thread when a terminating signal arrives,
 * before the cleanup. A NULL ACTION removes the registration.
 */
void cleanup_before_signal(Cleanup *cleanup, void (*action)(void *, int), void *data);

/*
 * Restores the signal mask and dispositions that the program started with. Call it before exec().
 */
void cleanup_restore_signals(const Cleanup *cleanup);

/*
 * Starts and tracks a child process. Returns its pid, or -1 with errno set. With OWN_GROUP the
 * child leads a new process group, so that its descendants can be killed with it.
 *
 * The child calls EXEC_CHILD(DATA) after vfork(). That function shares our memory, so it may only
 * make system calls, and should end in exec().
 */
pid_t cleanup_spawn(Cleanup *cleanup, bool own_group, void (*exec_child)(const void *),
                    const void *data);
/*
 * Waits for CHILD, kills the rest of its process group if it has one, and returns its wait status.
 */
int cleanup_reap(Cleanup *cleanup, pid_t child);
