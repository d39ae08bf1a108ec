/*
 * Collects the binaries under the paths that the user named. A file with several names (symlinks)
 * is listed once. A file or directory that might be or contain a binary but cannot be read is
 * listed too, with the reason, so that nothing is skipped silently.
 */
#pragma once

#include "resolve/binary_cache.h"
#include "resolve/root.h"

/* One name of a file, in three spellings. */
typedef struct {
    const char *path;     /* in a real directory, but possibly a symlink itself */
    const char *location; /* the path in the tree, possibly through a symlinked directory */
    const char *shown;    /* the location as the user would write it */
} InstalledName;

typedef VEC(InstalledName) InstalledNames;

typedef struct {
    const char *real;
    const char *shown, *location; /* from the first name; regular files precede symlinks */
    InstalledNames names;
    const Binary *binary; /* NULL if there is a problem */
    const char *problem;
    bool is_misnamed; /* the problem is that the contents do not match the name */
    bool is_folder;   /* the problem is a directory or package that cannot be entered */
} InstalledFile;

typedef VEC(InstalledFile *) InstalledFiles;

typedef struct {
    const Context *context;
    Root *root;
    BinaryCache *cache;
    const char *expected;                 /* for the error message: what a named file must be */
    bool reads_archives;                  /* also read static libraries and objects */
    bool (*wants)(const char *path);      /* selects the files to examine; NULL for all */
    bool (*is_package)(const char *path); /* selects the files for PACKAGES; or NULL */
    bool (*is_archive)(const char *path); /* selects the files for UNOPENED; or NULL */
    Strings excluded;                     /* real paths that the walk skips */

    InstalledFiles files; /* the result, in the order of the walk */
    InstalledNames packages;
    Strings unopened; /* archives that are assumed to be a program's data */

    Map by_real_path, walked_dirs;
    Strings named_dirs;
    InstalledNames symlinks; /* not followed yet */
    InstalledFiles unread;
} InstalledTree;

/* Returns the real local path for a path that the user named, or NULL with ERROR set. */
const char *installed_locate(Root *root, const char *named, Error *error);

/*
 * Adds and reads the file NAMED, or the regular files under the directory NAMED. Returns false if
 * NAMED is missing, unreadable or the wrong kind of file.
 */
bool installed_add(InstalledTree *tree, const char *named, Error *error);
/*
 * Adds the files that the symlinks in the tree lead to. This is a separate step because the targets
 * depend on the DESTDIR, which may be inferred from the regular files.
 */
void installed_follow_symlinks(InstalledTree *tree);

/* For callers that list the files themselves: add each file, then call installed_read(). */
void installed_add_file(InstalledTree *tree, const char *real, InstalledName name);
InstalledFile *installed_add_problem(InstalledTree *tree, InstalledName name, const char *problem);
void installed_read(InstalledTree *tree);

/*
 * Accepts x.so and libx.so.1.2, but not libx.so.1-gdb.py, macOS's ._x.so or the man page ld.so.8.
 */
bool file_is_named_as_shared_object(const char *path);
/* Returns whether the file at PATH starts with the ELF magic number. */
bool file_starts_as_elf(const char *path);
