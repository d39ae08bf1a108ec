#include "core/names.h"

#include <stdlib.h>

static int by_value(const void *a, const void *b)
{
    const uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

uint32_t scopes_add(Arena *arena, Scopes *scopes, const uint32_t *owners, size_t count)
{
    if (!scopes->starts.len)
        vec_push(arena, &scopes->starts, 0);
    vec_reserve(arena, &scopes->owners, count);
    for (size_t i = 0; i < count; i++)
        scopes->owners.at[scopes->owners.len++] = owners[i];
    qsort(scopes->owners.at + *vec_last(&scopes->starts), count, sizeof *owners, by_value);
    vec_push(arena, &scopes->starts, (uint32_t)scopes->owners.len);
    return (uint32_t)scopes->starts.len - 2;
}
