/*
 * The structure of a nearest-name search, which both back ends share. It avoids computing the edit
 * distance of most pairs of names.
 *
 * The search proceeds in rounds. Each round finds the matches within a radius, which is an edit
 * distance that doubles from round to round, so no query is searched much beyond the distance of
 * its result. A query is open while a larger radius could still improve its result. Each round:
 * 1. groups the open queries, which are sorted by length, into tiles;
 * 2. pairs each tile with the candidates whose length is within the radius;
 * 3. compares the sketches of each pair, which give a lower bound on its distance;
 * 4. computes the distance (distance.h) of the few pairs that remain.
 */
#pragma once

#include "core/portable.h"

enum { SKETCH_BYTES = 32, SKETCH_CLASSES = 31, TILE_QUERIES = 32, SLICE_STEP = 128 };

/*
 * A sketch is a histogram of a name's bytes over 31 classes, followed by the name's length. Each
 * count saturates at 255. One edit changes at most two counts, each by one, so the sum of absolute
 * differences of two sketches is at most twice the edit distance. CPUs and GPUs both have an
 * instruction for that sum.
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

/* A distance and a candidate's index, packed so that an atomic minimum selects the best match. */
typedef unsigned long long Best;

PORTABLE Best best_of(uint32_t distance, uint32_t candidate)
{
    return (Best)distance << 32 | candidate;
}

/* Returns the largest distance that could still matter in a round of this RADIUS. */
PORTABLE uint32_t best_bound(Best best, uint32_t radius)
{
    return min_u32((uint32_t)(best >> 32), radius);
}

/*
 * Sets BOUND to the largest distance at which CANDIDATE would beat BEST. Returns false if the
 * difference in length alone rules that out.
 */
PORTABLE bool can_improve(Best best, uint32_t candidate, uint32_t radius,
                          uint32_t length_difference, uint32_t *bound)
{
    if (best_of(length_difference, candidate) >= best || length_difference > radius)
        return false;
    *bound = best_bound(best - candidate - 1, radius);
    return true;
}

typedef struct {
    uint32_t first, count; /* a range of the round's open queries */
    uint32_t begin, end;   /* a range of the candidates; `begin` is a multiple of SLICE_STEP */
} Tile;

/* The plan of one round. A task compares one tile with `slice` of its candidates. */
typedef struct {
    uint32_t *open; /* the indexes of the open queries */
    Tile *tiles;
    uint32_t *task_ends; /* for each tile, the number of tasks up to and including its own */
    uint32_t open_count, tile_count, task_count;
    uint32_t radius, slice;
    uint64_t pairs;
} Round;

/* Returns the tile of a TASK, narrowed to the task's slice of candidates. */
PORTABLE Tile round_task(const Round *round, uint32_t task)
{
    const uint32_t index = lower_bound(round->task_ends, 0, round->tile_count, task + 1);
    Tile tile = round->tiles[index];
    tile.begin += (task - (index ? round->task_ends[index - 1] : 0)) * round->slice;
    tile.end = tile.begin + min_u32(tile.end - tile.begin, round->slice);
    return tile;
}
