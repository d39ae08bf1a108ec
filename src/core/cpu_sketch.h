/* Sketches on the CPU: their making, and their test with the widest vectors that this processor
 * has. */
#pragma once

#include "core/rounds.h"

/* The counts of each byte alone. Adding these as vectors is faster than counting in memory. */
typedef struct {
    Sketch of_byte[UINT8_MAX + 1];
} Sketcher;

void sketcher_init(Sketcher *sketcher);
Sketch sketch_of(const Sketcher *sketcher, const char *text, uint32_t length);

enum { BLOCK_SKETCHES = 8 };

/* Sketches side by side, so that each lane of a vector adds up the differences of one. */
typedef struct {
    uint64_t octets[SKETCH_BYTES / 8][BLOCK_SKETCHES];
} SketchBlock;

/* Lists in PASSED the blocks' sketches that differ from QUERY by MOST at most; counts them. */
typedef size_t SketchFilter(const SketchBlock *blocks, size_t count, const Sketch *query,
                            uint32_t threshold, uint32_t *passed);

enum { MAX_FILTERS = 3 };

/* Those that this processor can run, fastest first; counts them. */
size_t supported_filters(SketchFilter *filters[MAX_FILTERS]);
