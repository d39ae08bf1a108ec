/*
 * Makes the kernel prevent a child process and its descendants from writing outside the scratch
 * directory. Filtering a command's options could not guarantee that, since a tool may write
 * anywhere.
 */
#pragma once

#include "base/cleanup.h"

typedef struct Sandbox Sandbox;

/* Creates a sandbox. The kernel's support is not tested until sandbox_is_available() is called. */
Sandbox *sandbox_create(Arena *arena, Cleanup *cleanup);

/* Returns a sandbox that does nothing, for threads whose writes a private view redirects. */
Sandbox *sandbox_of_private_view(Arena *arena);

/*
 * Returns whether writes can be confined here: by a private view, by read-only mounts, or by
 * Landlock, which does not protect modes and time stamps. The first call tests that. Thread-safe.
 */
bool sandbox_is_available(Sandbox *sandbox);

/*
 * Confines the calling process, which must be a child of cleanup_spawn(). The parent must have
 * called sandbox_is_available(). Returns false with errno set on failure.
 */
bool sandbox_enter(const Sandbox *sandbox);
