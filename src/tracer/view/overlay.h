/*
 * The file system as the private view shows it: the real files, overlaid with those written in the
 * view. A written file is called private, and is stored in the upper directory under its full real
 * path. A tree of nodes records, for each path that has been looked up, which side has the file.
 */
#pragma once

#include "base/map.h"
#include "base/str.h"

#include <dirent.h>
#include <limits.h>
#include <sys/types.h>

enum { DT_ABSENT = 255 }; /* an addition to DT_REG, DT_DIR and the others in <dirent.h> */

typedef struct ViewRecipe ViewRecipe;
typedef struct Node Node;
struct Node {
    Node *parent;           /* the root is its own parent */
    const char *upper_path; /* where the file is, or would be, in the upper directory */
    const char *path;       /* absolute and free of symlinks; "" for the root */
    Map children;           /* by name */
    const char *target;     /* of a symlink, once it has been read */
    ino_t inode;
    unsigned char type;      /* DT_UNKNOWN until node_type() is called */
    bool is_private;         /* only the upper directory counts, even if the file is absent there */
    bool has_upper_dir;      /* a real directory with something private below it */
    bool has_own_status;     /* such a directory, whose own mode or times were changed */
    bool has_new_times;      /* such a directory, which has gained or lost an entry */
    bool is_listed;          /* it has a child for each entry of the real directory */
    bool is_in_tree;         /* it is below one of ViewFolders.tree_dirs */
    bool is_examined;        /* make or ninja has looked it up */
    bool is_watched;         /* see watch.h; a change clears this */
    bool has_watched_change; /* only in the root: a watched node has changed */
    const ViewRecipe *writer; /* the last recipe that changed it, or NULL */
    struct ContentHash *hash;
};

typedef struct {
    Arena *arena;
    Node *root;
    const char *upper_dir;
} Overlay;

/* The result of following a path. */
typedef struct {
    Node *node;          /* may be an absent file; NULL on an error or in /proc */
    int error;           /* an errno, or 0 */
    bool is_redirected;  /* the kernel would resolve the same path to another file */
    bool ends_in_slash;  /* so the file must be a directory */
    bool ends_in_dots;   /* "." or "..", which cannot be removed or renamed */
    char rest[PATH_MAX]; /* with no node and no error, the path to give the kernel */
} Lookup;

typedef struct {
    pid_t pid; /* for /proc/self */
    bool follows_last;
    /* If set, this is called for each symlink on the way, and for the node where the path ends. */
    void (*visit)(void *data, Node *node);
    void *data;
} LookupOptions;

Overlay *overlay_create(Arena *arena, const char *upper_dir, const Strings *tree_dirs);

/* Resolves PATH. A relative path starts at the directory FROM. */
void overlay_lookup(Overlay *overlay, Node *from, const char *path, const LookupOptions *options,
                    Lookup *lookup);

/* Strips the upper directory from a path that the kernel has reported. */
const char *overlay_shown_path(const Overlay *overlay, const char *real_path);

Node *node_child(Overlay *overlay, Node *dir, const char *name, size_t length);
/* Adds a child for each entry of a real directory. Returns false, with errno set, on failure. */
bool node_list(Overlay *overlay, Node *dir);

/* Returns the DT_* type of NODE, or DT_UNKNOWN with errno set if lstat() fails. */
unsigned char node_type(Node *node);
bool node_exists(Node *node);
/* Returns the target of a symlink, or NULL with errno set. */
const char *node_target(Overlay *overlay, Node *symlink);
/* Returns the path under which the kernel finds NODE. */
const char *node_real_path(const Node *node);

void node_note_change(Node *node);
/* Marks NODE as private and forgets what was cached about it, for a change that is being made. */
void node_make_private(Node *node);
