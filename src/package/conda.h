/*
 * conda builds in a long prefix, and on installation puts the real one in its place, in the files
 * that the package lists. A run path in any other file keeps leading to where it was built.
 */
#pragma once

#include "base/file.h"
#include "base/map.h"

/* Each fills PLACEHOLDERS: from the path of a binary file to the prefix that is written in it. */
bool conda_read_paths(Arena *arena, const char *paths_json, Map *placeholders, Error *error);
/* The same for info/has_prefix, which older packages have alone. */
void conda_read_has_prefix(Arena *arena, const char *text, Map *placeholders);

/* Puts PREFIX for PLACEHOLDER in each C string, and pads that with NULs, unless it is the longer.
 */
void conda_relocate(Bytes file, const char *placeholder, const char *prefix);
