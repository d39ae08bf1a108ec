/* What a build would do: its compiles, its links, and the other files that it would make. */
#pragma once

#include "base/map.h"
#include "project/recipe.h"

/* All paths are absolute, and free of "." and "..". */

typedef struct {
    const char *dir;
    const char *source;
    Strings command; /* as shell words, less the source, the output and Libtool's own options */
    bool is_pic, is_nvcc;
    size_t number; /* its place in Plan.compiles */
} Compile;

typedef struct {
    const char *dir;
    const char *output;
    const char *libtool;               /* the script, or NULL */
    RecipeCommand launcher;            /* the words before those: variables, a shell, Libtool */
    RecipeCommand command;             /* from the compiler or the archiver on */
    VEC(const Compile *) own_compiles; /* of sources that the command names */
    bool is_archiver;
} Link;

typedef struct {
    const char *dir, *name; /* where to run make, and what to ask it for */
    const char *path;
    Buffer recipe;
    const char *reason; /* make's own line about it, which names its prerequisites */
    bool has_no_rule;
} Goal;

typedef struct {
    VEC(const Compile *) compiles;
    VEC(const Link *) links; /* in the order that a serial build has them */
    Map compile_of, link_of; /* by output */
    Map goals;               /* by path: the targets that are made in some other way */
    Map symlinks;            /* from each that a recipe makes, to the path that it points at */
} Plan;
