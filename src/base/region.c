#include "base/region.h"

#include <sys/param.h>

enum { BLOCK_BYTES = 256 * 1024 };

void region_add_block(Region *region, size_t bytes)
{
    if (region->blocks_in_use == region->blocks.len)
        vec_push(region->arena, &region->blocks, (RegionBlock){0});
    RegionBlock *block = &region->blocks.at[region->blocks_in_use++];
    if (!block->start || (size_t)(block->end - block->start) < bytes) {
        const size_t size = MAX(2 * bytes, BLOCK_BYTES);
        block->start = arena_array(region->arena, char, size);
        block->end = block->start + size;
    }
    region->spare = block->start;
    region->spare_bytes = (size_t)(block->end - block->start);
}
