/*
 * Has the kernel keep a child process, and all that it starts, from writing outside the scratch
 * folder. Recipes and options write wherever they please, so no list of them could do that.
 */
#pragma once

#include "base/cleanup.h"

typedef enum {
    SANDBOX_NONE,
    SANDBOX_LANDLOCK, /* guards contents and names, but not modes and time stamps */
    SANDBOX_MOUNTS,   /* every other file system is read-only */
    SANDBOX_VIEW,     /* the calling thread is in a private view, and so are its children */
} SandboxKind;

typedef struct Sandbox Sandbox;

/* Costs nothing until it is first used. */
Sandbox *sandbox_create(Arena *arena, Cleanup *cleanup);

/* For the threads inside a private view, where there is nothing more to enter. */
Sandbox *sandbox_of_private_view(Arena *arena);

/* The best that this kernel grants, found by trying at the first call. Any thread may call it. */
SandboxKind sandbox_kind(Sandbox *sandbox);

/* For a child of cleanup_spawn(), after sandbox_kind(). False, with errno set, on failure. */
bool sandbox_enter(const Sandbox *sandbox);
