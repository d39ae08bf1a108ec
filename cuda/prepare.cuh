/*
 * The kernels that prepare a search: they compute each name's sketch and each query's pattern.
 * Several threads share a name, so that they read whole sectors and a long name does not delay the
 * grid.
 */
#pragma once

#include "core/distance.h"
#include "names.cuh"

static_assert(TEAM == SKETCH_BYTES / 4, "each member of a team writes one quad of the sketch");

/* Runs with one team for each name. */
KERNEL sketch_names(const SketchJob job)
{
    __shared__ uint32_t tallies[BLOCK_THREADS / TEAM][SKETCH_BYTES];
    uint32_t *counts = tallies[threadIdx.x / TEAM], *own = counts + 4 * team_rank();
    const uint32_t index = thread_index() / TEAM;
    const Words name = index < job.names.count ? words_of(job.names, index) : Words{};
    const uint32_t length = name.count ? length_of(name) : 0;
    for (uint32_t k = 0; k < 4; k++)
        own[k] = own + k == &counts[SKETCH_CLASSES] ? length : 0;
    __syncwarp();
    for (uint32_t i = team_rank(); i < name.count; i += TEAM) {
        const uint64_t word = __ldg(&name.at[i]);
        for (uint32_t k = 0; k < 8 && 8 * i + k < length; k++)
            atomicAdd(&counts[sketch_class(word >> 8 * k)], 1);
    }
    __syncwarp();
    uint32_t quad = 0;
    for (uint32_t k = 0; k < 4; k++)
        quad |= min_u32(own[k], UINT8_MAX) << 8 * k;
    if (name.count)
        job.sketches[index].quads[team_rank()] = quad;
}

/*
 * Runs with one warp for each query. Each thread builds one mask, from ballots on the bytes' bits.
 */
KERNEL fill_patterns(const NearestJob job)
{
    const uint32_t index = thread_index() / WARP_THREADS;
    if (index >= job.queries.names.count)
        return;
    const Words name = words_of(job.queries.names, index);
    const Pattern pattern = {job.masks + job.mask_starts[index], length_of(name)};
    for (uint32_t top = 0; top < pattern.length; top += WORD_BITS) {
        const uint32_t byte = text_of(name)[min_u32(top + lane(), pattern.length)];
        Word mask = low_bits(pattern.length - top);
        for (uint32_t bit = 0; bit < 4; bit++) {
            const Word low = __ballot_sync(WHOLE_WARP, byte >> bit & 1);
            const Word high = __ballot_sync(WHOLE_WARP, byte >> (bit + 4) & 1);
            const Word set = lane() < 16 ? low : high;
            mask &= lane() >> bit & 1 ? set : ~set;
        }
        pattern_row(&pattern, top)[lane()] = mask;
    }
}
