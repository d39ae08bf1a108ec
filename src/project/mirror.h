/*
 * A copy of the user's tree in the scratch folder, where the build tool and the compilers run. It
 * has no objects, so the whole build is planned even where the real one is half done.
 *
 * No path in it leads to a file of the user's that could be written. The tree's files are real
 * copies, its symlinks point into the mirror, and its makefiles and scripts name the mirror where
 * they named the tree. What lies around the tree is seen through symlinks only if the kernel keeps
 * our child processes from writing through them; else what the tree refers to is copied too.
 */
#pragma once

#include "base/context.h"
#include "base/map.h"
#include "project/redirect.h"

enum { MIRROR_OUTSIDE_LIMIT_MIB = 1024 }; /* for one file or folder that is not in the tree */

/* Adapts the TEXT of the makefile or script at PATH to a dry run. It may change TEXT in place. */
typedef const char *MirrorEdit(Arena *arena, const char *path, char *text);

typedef struct {
    const char *path, *why;
} Uncopied;

typedef struct {
    const Context *context;
    const char *prefix; /* the tree at /a/b is mirrored at PREFIX/a/b */
    Strings roots;      /* the tree's folders, then what was copied from around them */
    VEC(Uncopied) uncopied;
    Redirections symlinks; /* the tree's own, with the mirror's paths */

    Map left_out; /* files that are not to be copied; due before mirror_fill() */

    Redirections redirections;
    MirrorEdit *edit;
    Strings scripts; /* the copies in which paths are redirected */
    Strings wanted;  /* what the tree refers to outside itself, until it is copied */
    Map opened;      /* the folders around the roots that are real ones here */
    bool may_link;
} Mirror;

/* An empty mirror. NULL if there is no scratch folder that a build can work in. */
Mirror *mirror_create(const Context *context, MirrorEdit *edit, Error *error);
/* Has the build files say REAL, in the mirror, where they say NAME. Due before mirror_fill(). */
void mirror_alias(Mirror *mirror, const char *name, const char *real);
/* Copies ROOTS, but for the objects below BUILD_DIR. */
bool mirror_fill(Mirror *mirror, const Strings *roots, const char *build_dir, Error *error);

/* Gives the copy of ORIGINAL this TEXT, as if the user's file had it. False, with errno set. */
bool mirror_replace(Mirror *mirror, const char *original, const char *text);
/* Treats the file at PATH, which a tool has written in the mirror, as if it had been copied. */
void mirror_adapt(Mirror *mirror, const char *path);
/* Makes the folder in the mirror for a file that the build writes, wherever the user's would be. */
bool mirror_make_room(Mirror *mirror, const char *path);
/* Copies an object that was left out, if the user has one for PATH. */
void mirror_restore(Mirror *mirror, const char *path);
/*
 * MESSAGES are those of a recipe. Gives each file outside the tree that it was kept from writing a
 * place in the mirror. True if another try can end differently.
 */
bool mirror_admit(Mirror *mirror, const char *messages);

/* A folder called NAME for what is made from this mirror and no other. */
const char *mirror_scratch(const Mirror *mirror, const char *name, Error *error);

const char *mirror_path(const Mirror *mirror, const char *original);
/* The user's file that PATH stands for. A path outside the mirror stands for itself. */
const char *mirror_original(const Mirror *mirror, const char *path);
/* TEXT, such as a compiler's message, with the user's paths in place of the mirror's. */
const char *mirror_reword(const Mirror *mirror, const char *text);
/* The reverse, for a command. */
const char *mirror_redirect(const Mirror *mirror, Arena *arena, const char *text);
/* The settings for a child process with which no variable names the user's tree. */
Strings mirror_environment(const Mirror *mirror, Arena *arena);
