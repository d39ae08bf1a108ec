/* CMakeCache.txt. */
#pragma once

#include "base/str.h"

#define CMAKE_CACHE_FILE "CMakeCache.txt"

typedef struct {
    const char *name, *type, *value;
    const char *help;
} CmakeCacheEntry;

typedef VEC(CmakeCacheEntry) CmakeCacheEntries;

/* The text of that in the build folder DIR, or NULL. */
const char *cmake_cache_read(Arena *arena, const char *dir, Error *error);
/* The value in the line NAME:TYPE=VALUE, or "". */
const char *cmake_cache_value(Arena *arena, const char *cache, const char *name);
/* Those that a user may set. */
CmakeCacheEntries cmake_cache_entries(Arena *arena, const char *cache);
