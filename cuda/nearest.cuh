/*
 * The kernels for one round of the search in src/core/rounds.h. Each warp takes tasks
 * independently. Its threads keep the sketches of candidates in registers, and compare them with
 * the tile's queries in shared memory, so a sketch is loaded once for 32 pairs. The few pairs that
 * pass are queued until there is one for every thread, since measuring them at once would leave
 * most of the warp idle.
 */
#pragma once

#include "core/distance.h"
#include "names.cuh"

constexpr uint32_t SKETCHES_PER_THREAD = 4;

static_assert(int{TILE_QUERIES} == WARP_THREADS, "each thread looks after one query of the tile");
static_assert(int{WORD_BITS} == DEVICE_WORD_BITS, "the host sizes the patterns");

struct Pair {
    uint32_t query; /* an index into the tile */
    uint32_t candidate;
};

/* A warp's share of shared memory. */
struct WarpState {
    Sketch sketches[TILE_QUERIES];
    uint32_t biases[TILE_QUERIES]; /* added to a sum of differences, so that a pass is negative */
    uint32_t queries[TILE_QUERIES];
    uint32_t lengths[TILE_QUERIES];
    Pair queue[2 * WARP_THREADS];
};

/* Bypasses the L1 cache, which would hide the results of other multiprocessors. */
static __device__ Best best_for(const NearestJob &job, uint32_t query)
{
    return __ldcg(&job.best[query]);
}

/* WORDS is the width of the band, or 0 if that is known only at run time. */
template <uint32_t WORDS>
static __device__ void try_pair(const NearestJob &job, const WarpState &warp, Pair pair)
{
    const uint32_t query = warp.queries[pair.query];
    const Pattern pattern = {job.masks + job.mask_starts[query], warp.lengths[pair.query]};
    const Words name = words_of(job.candidates.names, pair.candidate);
    const uint32_t length = length_of(name), tag = job.candidates.names.tags[pair.candidate];
    uint32_t bound;
    if (!can_improve(best_for(job, query), tag, job.round.radius, abs_diff(length, pattern.length),
                     &bound))
        return;
    Word held[WORDS ? 2 * WORDS : 1];
    const uint32_t distance = distance_within(
        &pattern, text_of(name), length, bound, WORDS ? WORDS : band_words(bound, WORD_BITS),
        WORDS ? held : job.bands + thread_index() * 2 * job.band_words);
    if (distance <= bound)
        atomicMin(&job.best[query], best_of(distance, tag));
}

/* Measures up to one pair per thread from the end of the queue, and returns how many are left. */
template <uint32_t WORDS>
static __device__ uint32_t drain(const NearestJob &job, const WarpState &warp, uint32_t queued)
{
    __syncwarp();
    if (lane() < queued)
        try_pair<WORDS>(job, warp, warp.queue[queued - 1 - lane()]);
    __syncwarp();
    return queued - min_u32(queued, WARP_THREADS);
}

/* Returns SUM plus the absolute differences of four pairs of bytes, in one instruction. */
static __device__ uint32_t add_differences(uint32_t sum, uint32_t a, uint32_t b)
{
    asm("vabsdiff4.u32.u32.u32.add %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
    return sum;
}

static __device__ uint32_t held_candidate(uint32_t begin, uint32_t held)
{
    return begin + held * WARP_THREADS + lane();
}

/*
 * For each of this thread's candidates from BEGIN on, sets a bit in PASSES per query that passes.
 */
static __device__ void filter(const NearestJob &job, const WarpState &warp, Tile tile,
                              uint32_t begin, uint32_t (&passes)[SKETCHES_PER_THREAD])
{
    Sketch held[SKETCHES_PER_THREAD];
    for (uint32_t h = 0; h < SKETCHES_PER_THREAD; h++) {
        held[h] = job.candidates.sketches[min_u32(held_candidate(begin, h), tile.end - 1)];
        passes[h] = 0;
    }
#pragma unroll 4
    for (uint32_t query = tile.count; query-- > 0;) {
        const Sketch sketch = warp.sketches[query];
        for (uint32_t h = 0; h < SKETCHES_PER_THREAD; h++) {
            uint32_t sum = warp.biases[query];
            for (uint32_t k = 0; k < SKETCH_BYTES / 4; k++)
                sum = add_differences(sum, held[h].quads[k], sketch.quads[k]);
            passes[h] = __funnelshift_l(sum, passes[h], 1); /* shifts in the sign bit */
        }
    }
    for (uint32_t h = 0; h < SKETCHES_PER_THREAD; h++)
        if (held_candidate(begin, h) >= tile.end)
            passes[h] = 0;
}

/* Removes one pair from PASSES. Returns false if there is none. */
static __device__ bool take_pair(uint32_t (&passes)[SKETCHES_PER_THREAD], uint32_t begin,
                                 Pair *pair)
{
    for (uint32_t h = 0; h < SKETCHES_PER_THREAD; h++)
        if (passes[h]) {
            *pair = {static_cast<uint32_t>(__ffs(passes[h]) - 1), held_candidate(begin, h)};
            passes[h] &= passes[h] - 1;
            return true;
        }
    return false;
}

static __device__ void load_tile(const NearestJob &job, WarpState &warp, Tile tile)
{
    const uint32_t query = job.round.open[tile.first + min_u32(lane(), tile.count - 1)];
    warp.queries[lane()] = query;
    warp.sketches[lane()] = job.queries.sketches[query];
    warp.lengths[lane()] = length_of(words_of(job.queries.names, query));
}

template <uint32_t WORDS>
static __device__ void run_task(const NearestJob &job, WarpState &warp, Tile tile)
{
    load_tile(job, warp, tile);
    uint32_t queued = 0;
    for (uint32_t begin = tile.begin; begin < tile.end;
         begin += SKETCHES_PER_THREAD * WARP_THREADS) {
        warp.biases[lane()] =
            ~(2 * best_bound(best_for(job, warp.queries[lane()]), job.round.radius));
        uint32_t passes[SKETCHES_PER_THREAD];
        __syncwarp();
        filter(job, warp, tile, begin, passes);
        __syncwarp();
        Pair pair;
        while (const uint32_t producers =
                   __ballot_sync(WHOLE_WARP, take_pair(passes, begin, &pair))) {
            if (producers >> lane() & 1)
                warp.queue[queued + __popc(producers & low_bits(lane()))] = pair;
            queued += __popc(producers);
            if (queued >= WARP_THREADS)
                queued = drain<WORDS>(job, warp, queued);
        }
    }
    drain<WORDS>(job, warp, queued);
}

template <uint32_t WORDS> static __device__ void run_round(const NearestJob &job)
{
    __shared__ WarpState warps[BLOCK_THREADS / WARP_THREADS];
    for (;;) {
        const uint32_t taken = __shfl_sync(WHOLE_WARP, lane() ? 0 : atomicAdd(job.next_task, 1), 0);
        if (taken >= job.round.task_count)
            return;
        /* Start with the longest names, so that no slow task is left for the end. */
        run_task<WORDS>(job, warps[threadIdx.x / WARP_THREADS],
                        round_task(&job.round, job.round.task_count - 1 - taken));
    }
}

#define SEARCH_KERNEL(name, words)                                                                 \
    KERNEL name(const NearestJob job)                                                              \
    {                                                                                              \
        run_round<words>(job);                                                                     \
    }

SEARCH_KERNEL(search_1, 1)
SEARCH_KERNEL(search_2, 2)
SEARCH_KERNEL(search_4, 4)
SEARCH_KERNEL(search_8, 8)
SEARCH_KERNEL(search_wide, 0)
