/* Walks a directory tree depth first, in sorted order. Symlinks are reported but not followed. */
#pragma once

#include "base/str.h"

typedef enum {
    WALK_FILE,
    WALK_DIR,
    WALK_SYMLINK,
    WALK_SPECIAL,    /* a FIFO, socket or device */
    WALK_UNREADABLE, /* a directory that could not be listed */
} WalkKind;

typedef struct {
    const char *path; /* starts with the root as given; allocated in the arena */
    const char *name;
    WalkKind kind;
    unsigned depth; /* 1 for the root's own entries */
    int reason;     /* the errno of WALK_UNREADABLE */
} WalkEntry;

typedef enum { WALK_ON, WALK_SKIP_DIR, WALK_STOP } WalkStep;

/*
 * Calls VISIT(entry, DATA) for each entry below ROOT. For a directory, its result decides whether
 * the walk descends. A directory that cannot be listed, even ROOT, is then visited as
 * WALK_UNREADABLE.
 */
void walk_tree(Arena *arena, const char *root, WalkStep (*visit)(const WalkEntry *, void *data),
               void *data);

/*
 * Returns the paths below ROOT whose base names match one of the space-separated PATTERNS. Hidden
 * directories are not searched.
 */
Strings walk_find(Arena *arena, const char *root, const char *patterns);
