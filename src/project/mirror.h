/*
 * A stand-in for the user's tree, in the scratch folder. Make and the compilers run only here, so
 * whatever they write, the tree stays as it was. It has no objects, so make plans the whole build
 * even where the real one is half done. To be quick, its sources start out as symlinks.
 */
#pragma once

#include "base/context.h"

typedef struct {
    const char *from, *to;
} Redirection;

typedef struct {
    const Context *context;
    const char *prefix; /* the tree at /a/b is mirrored at PREFIX/a/b */
    Strings roots;
    VEC(Redirection) redirections; /* the absolute paths to replace in makefiles and scripts */
    Strings linked;                /* the user's files that are still symlinks here */
} Mirror;

/* BUILD_DIR lies within ROOTS. */
Mirror *mirror_create(const Context *context, const Strings *roots, const char *build_dir,
                      Error *error);

/* Turns the symlinks into copies. Due before any recipe runs, since one could write through them.
 */
bool mirror_detach(Mirror *mirror, Error *error);

const char *mirror_path(const Mirror *mirror, const char *original);
/* The user's file that PATH stands for. A path outside the mirror stands for itself. */
const char *mirror_original(const Mirror *mirror, const char *path);
/* TEXT, such as a compiler's message, with the user's paths in place of the mirror's. */
const char *mirror_reword(const Mirror *mirror, const char *text);
