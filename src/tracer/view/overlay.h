/*
 * The file system as the private view shows it: the real one, overlaid with what was written in
 * the view. What was written lies in the upper folder, under its whole real path. A tree of nodes
 * says for each path that was ever looked up which of the two has it.
 */
#pragma once

#include "base/map.h"
#include "base/str.h"

#include <dirent.h>
#include <limits.h>
#include <sys/types.h>

enum { DT_ABSENT = 255 }; /* one more type, beside DT_REG, DT_DIR and the others of <dirent.h> */

typedef struct ViewRecipe ViewRecipe;
typedef struct Node Node;
struct Node {
    Node *parent;           /* the root is its own */
    const char *upper_path; /* where it is, or would be, in the upper folder */
    const char *path;       /* absolute and free of symlinks; "" for the root */
    Map children;           /* by name */
    const char *target;     /* of a symlink, once it has been read */
    ino_t inode;
    unsigned char type;  /* DT_UNKNOWN until node_type() is asked */
    bool is_private;     /* only the upper folder counts; if it has no such file, there is none */
    bool has_upper_dir;  /* a real folder in which something is private */
    bool has_own_status; /* such a folder, whose mode or times were changed as well */
    bool has_new_times;  /* such a folder, which has gained or lost an entry */
    bool is_listed;      /* it has a child for each entry of the real folder */
    bool is_in_tree;     /* it is written as its owner could write it, whoever that is */
    bool is_examined;    /* make or ninja has looked it up */
    bool is_watched;     /* see watch.h; a change ends that */
    bool has_watched_change;  /* of the root: some node was changed while it was watched */
    const ViewRecipe *writer; /* that has changed it last; or NULL */
    struct ContentHash *hash;
};

typedef struct {
    Arena *arena;
    Node *root;
    const char *upper_dir;
} Overlay;

/* The result of following a path. */
typedef struct {
    Node *node;          /* may be absent, where it could be created. NULL for an error or /proc */
    int error;           /* an errno, or 0 */
    bool is_redirected;  /* the kernel, given the same path, would come to another file */
    bool ends_in_slash;  /* so it must be a folder */
    bool ends_in_dots;   /* "." or "..", which cannot be removed or renamed */
    char rest[PATH_MAX]; /* with no node and no error: the path, which leads into /proc */
} Lookup;

typedef struct {
    pid_t pid; /* for /proc/self */
    bool follows_last;
    /* If it is set, it is called for each symlink on the way, and where the path ends. */
    void (*visit)(void *data, Node *node);
    void *data;
} LookupOptions;

Overlay *overlay_create(Arena *arena, const char *upper_dir, const Strings *tree_dirs);

/* Follows PATH, which if it is relative starts at the folder FROM. */
void overlay_lookup(Overlay *overlay, Node *from, const char *path, const LookupOptions *options,
                    Lookup *lookup);

/* A path that the kernel has reported, as the view should show it. */
const char *overlay_shown_path(const Overlay *overlay, const char *real_path);

Node *node_child(Overlay *overlay, Node *dir, const char *name, size_t length);
/* Gives a real folder a child for each of its entries. False, with errno set, on failure. */
bool node_list(Overlay *overlay, Node *dir);

/* DT_UNKNOWN, with errno set, if the kernel will not say. */
unsigned char node_type(Node *node);
bool node_exists(Node *node);
/* NULL, with errno set, on failure. */
const char *node_target(Overlay *overlay, Node *symlink);
/* The path that the kernel must be given for it. */
const char *node_real_path(const Node *node);

void node_note_change(Node *node);
/* From now on only the upper folder counts for NODE, where it has changed or is about to. */
void node_make_private(Node *node);
