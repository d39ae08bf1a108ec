/*
 * The file system as a process would see it: this machine's or a sysroot, optionally with a DESTDIR
 * laid over it.
 *
 * There are two kinds of path. An "installed" path is the one that the process would use, as
 * written in a run path or a symlink. A "local" path is the one by which cuda-probe opens the same
 * file, and so starts with the sysroot or the DESTDIR. A path is local unless it is called
 * installed. A Root is not thread-safe.
 */
#pragma once

#include "base/map.h"
#include "base/str.h"

typedef struct {
    Arena *arena;
    const char *current_dir;
    const char *sysroot;   /* a real path, or "" for this machine */
    const char *destdir;   /* a real path, or NULL */
    bool is_destdir_named; /* given by --destdir; an inferred DESTDIR may be the final location */
    bool is_destdir_ours;  /* a scratch directory with unpacked packages, hidden from reports */
    Map resolved;
} Root;

Root *root_of_this_machine(Arena *arena);
/* Opens a root. Either directory may be NULL. Returns NULL if one is given but is no directory. */
Root *root_open(Arena *arena, const char *sysroot, const char *destdir, Error *error);
/* Lays the real directory DESTDIR over the system, when the user has not named a DESTDIR. */
void root_infer_destdir(Root *root, const char *destdir);

/*
 * Returns the local path for an installed path, inside the DESTDIR if there is one. root_find()
 * falls back from there to the system.
 */
const char *root_place(const Root *root, const char *installed);
const char *root_place_in_system(const Root *root, const char *installed);
/* Returns the installed path for a local PATH. One outside the DESTDIR and sysroot is unchanged. */
const char *root_installed(const Root *root, const char *path);

/* Returns whether PATH is in an unpacked package, where a suggested command could not reach it. */
bool root_is_unpacked(const Root *root, const char *path);
/* Returns PATH for use in a report: the installed path if PATH is in an unpacked package. */
const char *root_shown(const Root *root, const char *path);

/*
 * Like realpath() for an absolute PATH, but an absolute symlink stays inside the DESTDIR or the
 * sysroot. Returns NULL if the file does not exist.
 */
const char *root_find(Root *root, const char *path);

/* Returns whether FOLDER is named like a library directory, such as lib64 or x86_64-linux-gnu. */
bool folder_is_for_libraries(const char *folder);
/* Returns the installation prefix of FOLDER: the part before its last bin, lib or the like. */
const char *folder_prefix(Arena *arena, const char *folder);
