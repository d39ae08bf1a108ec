/*
 * Makes the kernel prevent a child process and its descendants from writing outside the scratch
 * directory. Filtering a command's options could not guarantee that, since a tool may write
 * anywhere.
 */
#pragma once

#include "base/cleanup.h"

typedef enum {
    SANDBOX_NONE,
    SANDBOX_LANDLOCK, /* protects contents and names, but not modes or time stamps */
    SANDBOX_MOUNTS,   /* everything else is mounted read-only */
    SANDBOX_VIEW,     /* this thread and its children are in a private view already */
} SandboxKind;

typedef struct Sandbox Sandbox;

/* Creates a sandbox. The kernel's support is not tested until sandbox_kind() is called. */
Sandbox *sandbox_create(Arena *arena, Cleanup *cleanup);

/* Returns a sandbox that does nothing, for threads whose writes a private view redirects. */
Sandbox *sandbox_of_private_view(Arena *arena);

/* Returns the strongest mechanism that works here, which the first call tests. Thread-safe. */
SandboxKind sandbox_kind(Sandbox *sandbox);

/*
 * Confines the calling process, which must be a child of cleanup_spawn(). The parent must have
 * called sandbox_kind(). Returns false with errno set on failure.
 */
bool sandbox_enter(const Sandbox *sandbox);
