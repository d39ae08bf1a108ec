/* Computes and compares sketches (see rounds.h) on the CPU, with the widest vectors available. */
#pragma once

#include "core/rounds.h"

/* The sketch of each single byte. Adding these as vectors is faster than incrementing counters. */
typedef struct {
    Sketch of_byte[UINT8_MAX + 1];
} Sketcher;

void sketcher_init(Sketcher *sketcher);
Sketch sketch_of(const Sketcher *sketcher, const char *text, uint32_t length);

enum { BLOCK_SKETCHES = 8 };

/* Interleaved sketches, so that each lane of a vector sums the differences of one sketch. */
typedef struct {
    uint64_t octets[SKETCH_BYTES / 8][BLOCK_SKETCHES];
} SketchBlock;

/*
 * Writes to PASSED the indexes of the sketches in COUNT BLOCKS whose sum of absolute differences
 * from QUERY is at most THRESHOLD. Returns how many there are.
 */
typedef size_t SketchFilter(const SketchBlock *blocks, size_t count, const Sketch *query,
                            uint32_t threshold, uint32_t *passed);

enum { MAX_FILTERS = 3 };

/*
 * Fills FILTERS with the versions that this CPU supports, fastest first, and returns their number.
 */
size_t supported_filters(SketchFilter *filters[MAX_FILTERS]);
