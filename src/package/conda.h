/*
 * Reads the metadata of a conda package, and relocates its binaries.
 *
 * conda builds a package in a long placeholder prefix. On installation it replaces the placeholder
 * with the real prefix, but only in the files that the package lists. A run path in any other file
 * still points to the build prefix.
 */
#pragma once

#include "base/file.h"
#include "base/map.h"
#include "package/distribution.h"

/* Parses info/index.json or a record in conda-meta. A record also adds its paths to FILES. */
bool conda_read_index(Arena *arena, const char *text, Distribution *distribution, Strings *files,
                      Error *error);

typedef struct {
    const char *path;
    const char *placeholder; /* the build prefix to replace in a binary file; or NULL */
    const char *sha256;      /* or NULL */
} CondaPath;

typedef VEC(CondaPath) CondaPaths;

/* Parses info/paths.json. */
bool conda_read_paths(Arena *arena, const char *paths_json, CondaPaths *paths, Error *error);
/* Parses the info/has_prefix of older packages into a map from each path to its placeholder. */
void conda_read_has_prefix(Arena *arena, const char *text, Map *placeholders);

/*
 * Replaces PLACEHOLDER with PREFIX in each C string of FILE, and pads the string with NULs. Does
 * nothing if PREFIX is longer than PLACEHOLDER.
 */
void conda_relocate(Bytes file, const char *placeholder, const char *prefix);
