/* Parses /etc/ld.so.cache, which ldconfig writes and the dynamic loader reads. */
#pragma once

#include "base/file.h"
#include "base/map.h"

/*
 * Fills PATHS with a map from each library name to the Strings of its installed paths, one for each
 * ABI. Accepts either byte order, and both the format of glibc 2.32 and the earlier "compat"
 * format, which puts a table in the old layout first.
 */
bool ld_cache_parse(Arena *arena, Bytes cache, Map *paths, Error *error);
