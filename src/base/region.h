/*
 * A bump allocator for one thread. Unlike an Arena it takes no lock, and it can be reset while
 * keeping its blocks. It suits work that repeatedly creates and discards many small objects.
 */
#pragma once

#include "base/vec.h"

#include <string.h>

typedef struct {
    char *start, *end;
} RegionBlock;

/* To create a Region, zero it and set `arena`, from which it takes its blocks. */
typedef struct {
    Arena *arena;
    VEC(RegionBlock) blocks;
    size_t blocks_in_use;
    char *spare;
    size_t spare_bytes;
} Region;

/* The slow path of region_take(): moves on to a block of at least BYTES. */
void region_add_block(Region *region, size_t bytes);

/* Returns uninitialized memory that is aligned for pointers and 64-bit integers. */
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

/* Returns a zeroed TYPE. */
#define region_new(region, Type)                                                                   \
    ((Type *)memset(region_take(region, sizeof(Type)), 0, sizeof(Type)))

static inline void *region_copy(Region *region, const void *bytes, size_t size)
{
    void *copy = region_take(region, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

/* Invalidates all of the region's allocations, and keeps its blocks for reuse. */
static inline void region_reset(Region *region)
{
    region->blocks_in_use = region->spare_bytes = 0;
}
