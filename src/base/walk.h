/* Visits everything below a folder, in sorted order. Symlinks are reported and never followed. */
#pragma once

#include "base/str.h"

typedef enum {
    WALK_FILE,
    WALK_DIR,
    WALK_SYMLINK,
    WALK_SPECIAL,    /* a FIFO, socket or device */
    WALK_UNREADABLE, /* a folder that could not be listed */
} WalkKind;

typedef struct {
    const char *path; /* starts with the root as it was given; lives in the arena */
    const char *name;
    WalkKind kind;
    unsigned depth; /* 1 for the root's own entries */
    int reason;     /* the errno of WALK_UNREADABLE */
} WalkEntry;

typedef enum { WALK_ON, WALK_SKIP_DIR, WALK_STOP } WalkStep;

void walk_tree(Arena *arena, const char *root, WalkStep (*visit)(const WalkEntry *, void *data),
               void *data);

/* The paths below ROOT whose names match one of the PATTERNS, but for those in hidden folders. */
Strings walk_find(Arena *arena, const char *root, const char *patterns);
