/* Parses CMakeCache.txt, whose entries are NAME:TYPE=VALUE lines with // help lines above them. */
#include "project/cmake/cache.h"

#include "base/file.h"
#include "base/path.h"

const char *cmake_cache_read(Arena *arena, const char *dir, Error *error)
{
    const char *path = path_join(arena, dir, CMAKE_CACHE_FILE);
    const char *cache = file_read_text(arena, path, error);
    if (!cache)
        error_set(error, "%s: %s", path, error->text);
    return cache;
}

const char *cmake_cache_value(Arena *arena, const char *cache, const char *name)
{
    const char *line = strstr(cache, str_format(arena, "\n%s:", name));
    const char *equals = line ? strchr(line, '=') : NULL;
    return equals ? str_slice(arena, equals + 1, strcspn(equals + 1, "\n")) : "";
}

CmakeCacheEntries cmake_cache_entries(Arena *arena, const char *cache)
{
    const Strings lines = str_split(arena, cache, "\n");
    CmakeCacheEntries entries = {0};
    const char *help = "";
    vec_each (line, &lines) {
        if (str_starts(*line, "//")) {
            help = str_format(arena, "%s%s", help, *line + strlen("//"));
            continue;
        }
        const char *colon = strchr(*line, ':'), *equals = colon ? strchr(colon, '=') : NULL;
        if (**line != '#' && equals && !name_matches(colon, ":INTERNAL=* :STATIC=*"))
            vec_push(arena, &entries,
                     (CmakeCacheEntry){str_slice(arena, *line, (size_t)(colon - *line)),
                                       str_slice(arena, colon + 1, (size_t)(equals - colon - 1)),
                                       equals + 1, help});
        help = "";
    }
    return entries;
}
