/*
 * Memory for one thread that is handed out piecemeal, and can be emptied and used again. It takes
 * no lock and keeps its blocks, for work that makes many small objects many times over.
 */
#pragma once

#include "base/vec.h"

#include <string.h>

typedef struct {
    char *start, *end;
} RegionBlock;

/* A zeroed one, given an arena, is empty. */
typedef struct {
    Arena *arena;
    VEC(RegionBlock) blocks;
    size_t blocks_in_use;
    char *spare;
    size_t spare_bytes;
} Region;

/* For region_take(). */
void region_add_block(Region *region, size_t bytes);

/* Room that is not zeroed, aligned for pointers and 64-bit numbers. */
static inline void *region_take(Region *region, size_t bytes)
{
    bytes = (bytes + sizeof(long long) - 1) & ~(sizeof(long long) - 1);
    if (bytes >= region->spare_bytes)
        region_add_block(region, bytes);
    void *memory = region->spare;
    region->spare += bytes;
    region->spare_bytes -= bytes;
    return memory;
}

#define region_new(region, Type)                                                                   \
    ((Type *)memset(region_take(region, sizeof(Type)), 0, sizeof(Type)))

static inline void *region_copy(Region *region, const void *bytes, size_t size)
{
    void *copy = region_take(region, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

/* All that it has handed out is void afterwards. */
static inline void region_reset(Region *region)
{
    region->blocks_in_use = region->spare_bytes = 0;
}
