/*
 * The filters that keep most pairs of names from ever being compared, alike on both back ends.
 *
 * The search goes in rounds whose reach doubles, so that no query looks much further than its
 * answer lies. Names are sorted by length. A round cuts the queries that are still open into tiles,
 * and sets each tile against the candidates whose length is in reach. Of those pairs, only the ones
 * with like sketches have their distance measured.
 */
#pragma once

#include "core/portable.h"

enum { SKETCH_BYTES = 32, SKETCH_CLASSES = 31, TILE_QUERIES = 32, SLICE_STEP = 128 };

/*
 * How many bytes of a name fall into each of 31 classes, and last its length; all stop at 255. An
 * edit changes two of these by one at most, so their differences add up to twice the distance at
 * most. Both kinds of processor have an instruction for that sum.
 */
typedef union __attribute__((aligned(16))) {
    uint8_t counts[SKETCH_BYTES];
    uint32_t quads[SKETCH_BYTES / 4];
    uint64_t octets[SKETCH_BYTES / 8];
} Sketch;

PORTABLE uint32_t sketch_class(unsigned char byte)
{
    return byte % SKETCH_CLASSES;
}

/* A distance and a candidate, such that the least is the answer whichever thread comes first. */
typedef unsigned long long Best;

PORTABLE Best best_of(uint32_t distance, uint32_t candidate)
{
    return (Best)distance << 32 | candidate;
}

/* How far it is still worth looking in a round of this reach. */
PORTABLE uint32_t best_bound(Best best, uint32_t radius)
{
    return min_u32((uint32_t)(best >> 32), radius);
}

/* Sets BOUND to the most edits at which CANDIDATE would win. False if its length rules that out. */
PORTABLE bool can_improve(Best best, uint32_t candidate, uint32_t radius,
                          uint32_t length_difference, uint32_t *bound)
{
    if (best_of(length_difference, candidate) >= best || length_difference > radius)
        return false;
    *bound = best_bound(best - candidate - 1, radius);
    return true;
}

typedef struct {
    uint32_t first, count; /* of the round's open queries */
    uint32_t begin, end;   /* of the candidates; BEGIN is a multiple of SLICE_STEP */
} Tile;

/* A task is one tile against one slice of its candidates. */
typedef struct {
    uint32_t *open; /* the queries whose answer may lie beyond the last round's reach */
    Tile *tiles;
    uint32_t *task_ends; /* for each tile, how many tasks it and those before it have */
    uint32_t open_count, tile_count, task_count;
    uint32_t radius, slice;
    uint64_t pairs;
} Round;

PORTABLE Tile round_task(const Round *round, uint32_t task)
{
    const uint32_t index = lower_bound(round->task_ends, 0, round->tile_count, task + 1);
    Tile tile = round->tiles[index];
    tile.begin += (task - (index ? round->task_ends[index - 1] : 0)) * round->slice;
    tile.end = tile.begin + min_u32(tile.end - tile.begin, round->slice);
    return tile;
}
