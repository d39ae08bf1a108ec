/*
 * The binaries below the paths that a user named, each once however many names it has. Whatever
 * might be or hold one, and cannot be read, is kept with its reason: nothing is skipped in silence.
 */
#pragma once

#include "resolve/binary_cache.h"
#include "resolve/root.h"

typedef struct {
    const char *path;     /* its folder is real, but it may be a symlink itself */
    const char *location; /* as it lies in the tree, which may be by way of a symlinked folder */
    const char *shown;    /* as the user would write that */
} InstalledName;

typedef VEC(InstalledName) InstalledNames;

typedef struct {
    const char *real;
    const char *shown, *location; /* of its own name if the tree has that, else of its first */
    InstalledNames names;
    const Binary *binary; /* NULL if it has a problem */
    const char *problem;
    bool is_misnamed; /* the problem is that it is another kind of file than its name says */
    bool is_folder;   /* or a package, that could not be entered */
} InstalledFile;

typedef VEC(InstalledFile *) InstalledFiles;

typedef struct {
    const Context *context;
    Root *root;
    BinaryCache *cache;
    const char *expected;                 /* for a message: what a file that is named must be */
    bool reads_archives;                  /* and objects, which the loader has no use for */
    bool (*wants)(const char *path);      /* which files of a folder to look at; NULL for all */
    bool (*is_package)(const char *path); /* which to set aside as such; may be NULL */
    bool (*is_archive)(const char *path); /* which of the rest to list as unopened; may be NULL */
    Strings shunned;                      /* real paths that the walk passes by */

    InstalledFiles files; /* the result, in the order of the walk */
    InstalledNames packages;
    Strings unopened; /* as shown: the archives that are taken for a program's data */

    Map by_real_path, walked_dirs;
    Strings named_dirs;
    InstalledNames symlinks; /* yet to be followed */
    InstalledFiles unread;
} InstalledTree;

/* Our real path for one that the user named, or NULL with the reason. */
const char *installed_locate(Root *root, const char *named, Error *error);

/* Adds and reads the regular files that NAMED is or holds. False if it is of no use at all. */
bool installed_add(InstalledTree *tree, const char *named, Error *error);
/* Then those that its symlinks lead to. It is a step of its own, as that depends on the DESTDIR. */
void installed_follow_symlinks(InstalledTree *tree);

/* For files that the caller has listed itself: add each, and then read them all. */
void installed_add_file(InstalledTree *tree, const char *real, InstalledName name);
InstalledFile *installed_add_problem(InstalledTree *tree, InstalledName name, const char *problem);
void installed_read(InstalledTree *tree);

/* x.so and libx.so.1.2, but not libx.so.1-gdb.py, macOS's ._x.so, or the manual page ld.so.8. */
bool file_is_named_as_shared_object(const char *path);
/* Whether the file at the real PATH starts as a program or a shared library does. */
bool file_starts_as_elf(const char *path);
