/*
 * The files as a process would see them: this machine's or a sysroot's, with perhaps a DESTDIR laid
 * over them. An "installed" path is what a run path or a symlink spells; all other paths are ours.
 * One thread at a time may use a Root.
 */
#pragma once

#include "base/map.h"
#include "base/str.h"

typedef struct {
    Arena *arena;
    const char *current_dir;
    const char *sysroot;   /* a real path, or "" for this machine */
    const char *destdir;   /* a real path, or NULL */
    bool is_destdir_named; /* an inferred one may yet be where the files will stay */
    bool is_destdir_ours;  /* packages were unpacked into it, and the user will never see it */
    Map resolved;
} Root;

Root *root_of_this_machine(Arena *arena);
/* Either folder may be NULL. NULL, with the reason, if one is named that is no folder. */
Root *root_open(Arena *arena, const char *sysroot, const char *destdir, Error *error);
/* Lays the real folder DESTDIR over the system, on evidence rather than on the user's word. */
void root_infer_destdir(Root *root, const char *destdir);

/* Our name for an installed path: in the DESTDIR if there is one. root_find() looks beneath. */
const char *root_place(const Root *root, const char *installed);
const char *root_place_in_system(const Root *root, const char *installed);
/* The reverse. A path in neither the DESTDIR nor the sysroot stays as it is. */
const char *root_installed(const Root *root, const char *path);

/* Whether PATH lies in a DESTDIR of ours, so that no command can be given for it. */
bool root_is_unpacked(const Root *root, const char *path);
/* PATH as a report should have it: there, the installed one. */
const char *root_shown(const Root *root, const char *path);

/* Like realpath() of an absolute PATH, but no symlink leads out. NULL if there is no such file. */
const char *root_find(Root *root, const char *path);

/* Whether FOLDER is named as one that holds libraries to link with: lib64, x86_64-linux-gnu. */
bool folder_is_for_libraries(const char *folder);
/* The installation prefix that FOLDER belongs to: what comes before its last bin or lib. */
const char *folder_prefix(Arena *arena, const char *folder);
