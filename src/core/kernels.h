/* The arguments of the kernels in cuda/. Every pointer here is a device address. */
#pragma once

#include "core/rounds.h"
#include "core/table.h"

enum { BLOCK_THREADS = 128, WARP_THREADS = 32, DEVICE_WORD_BITS = 32 };

/* A team is this many adjacent threads of a warp, which read one name together. */
enum { TEAM = 8 };

/* Bands of up to this many words are held in registers. */
enum { MAX_REGISTER_BAND_WORDS = 8 };

/*
 * Each name is a sequence of 8-byte words. The last word is padded with zeros, and its top byte is
 * the number of the name's bytes in it (0 to 7). So two names are equal if their words are equal,
 * and no lengths need to be sent.
 */
typedef struct {
    uint64_t *words;
    uint32_t *starts; /* the offset of each name in `words`, followed by the end */
    uint32_t *tags;   /* NULL where they are not needed */
    uint32_t count;
} DeviceNames;

typedef struct {
    DeviceNames definitions, references;
    Slot *slots;
    uint32_t slot_count;
    Chains chains; /* zeroed without scopes */
    uint32_t *answers;
} MatchJob;

typedef struct {
    DeviceNames names;
    Sketch *sketches;
} SketchJob;

typedef struct {
    SketchJob queries, candidates;
    uint32_t *masks;       /* the patterns of all queries */
    uint64_t *mask_starts; /* the offset of each query's pattern in `masks` */
    Best *best;
    Round round;
    uint32_t *next_task;
    uint32_t band_words;
    uint32_t *bands; /* for each thread, the state of a band that is too wide for registers */
} NearestJob;
