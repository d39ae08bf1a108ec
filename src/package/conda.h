/*
 * The metadata of a conda package.
 *
 * conda builds in a long prefix, and on installation puts the real one in its place, in the files
 * that the package lists. A run path in any other file keeps leading to where it was built.
 */
#pragma once

#include "base/file.h"
#include "base/map.h"
#include "package/distribution.h"

/* info/index.json, or a record in conda-meta. The latter adds the paths that it lists to FILES. */
bool conda_read_index(Arena *arena, const char *text, Distribution *distribution, Strings *files,
                      Error *error);

typedef struct {
    const char *path;
    const char *placeholder; /* the prefix that is written in it, if it is a binary file; or NULL */
    const char *sha256;      /* or NULL */
} CondaPath;

typedef VEC(CondaPath) CondaPaths;

bool conda_read_paths(Arena *arena, const char *paths_json, CondaPaths *paths, Error *error);
/* Older packages have only info/has_prefix. Fills PLACEHOLDERS, from a path to its placeholder. */
void conda_read_has_prefix(Arena *arena, const char *text, Map *placeholders);

/* Puts PREFIX for PLACEHOLDER in each C string, and pads that with NULs, unless it is the longer.
 */
void conda_relocate(Bytes file, const char *placeholder, const char *prefix);
