/* /etc/ld.so.cache, which ldconfig writes and the loader reads. */
#pragma once

#include "base/file.h"
#include "base/map.h"

/*
 * Fills PATHS: from each library name to the Strings of its installed paths, one for each ABI. The
 * cache may be in either byte order, and in the format of glibc 2.32 or the older, double one.
 */
bool ld_cache_parse(Arena *arena, Bytes cache, Map *paths, Error *error);
