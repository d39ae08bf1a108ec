/* Reads CMakeCache.txt. */
#pragma once

#include "base/str.h"

#define CMAKE_CACHE_FILE "CMakeCache.txt"

typedef struct {
    const char *name, *type, *value;
    const char *help;
} CmakeCacheEntry;

typedef VEC(CmakeCacheEntry) CmakeCacheEntries;

/* Returns the text of the cache in the build directory DIR, or NULL. */
const char *cmake_cache_read(Arena *arena, const char *dir, Error *error);
/* Returns the value in the line NAME:TYPE=VALUE, or "" if there is no such line. */
const char *cmake_cache_value(Arena *arena, const char *cache, const char *name);
/* Returns the entries that a user may set, which excludes the INTERNAL and STATIC ones. */
CmakeCacheEntries cmake_cache_entries(Arena *arena, const char *cache);
