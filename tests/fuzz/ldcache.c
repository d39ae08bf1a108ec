/* Fuzzes the parser of ld.so.cache. */
#include "harness.h"

#include "resolve/ld_cache.h"

void fuzz(Arena *arena, Bytes input)
{
    Error error;
    Map paths = {0};
    ld_cache_parse(arena, input, &paths, &error);
    vec_each (entry, &paths.entries)
        touch_all(entry->value);
}
