/* Helpers for millions of small items: huge-page arrays, parallel loops and prefetching. */
#pragma once

#include "base/arena.h"

/* Like arena_array(), but a large array is put in huge pages to reduce TLB misses. */
#define bulk_array(arena, Type, count) ((Type *)bulk_alloc((arena), (count), sizeof(Type)))
void *bulk_alloc(Arena *arena, size_t count, size_t item_size) __attribute__((returns_nonnull));

/* Splits COUNT items into ranges of up to GRAIN, and calls TASK on each, on up to JOBS threads. */
void bulk_run(unsigned jobs, size_t count, size_t grain,
              void (*task)(void *data, size_t begin, size_t end), void *data);

/* Returns a monotonic time in seconds. */
double bulk_clock(void);

/* How many names ahead a loop should prefetch. */
enum { FETCH_AHEAD = 16 };

/* Prefetches the first and last cache lines of a name. The hardware prefetches a longer one. */
static inline __attribute__((always_inline)) void bulk_prefetch(const char *text, size_t length)
{
    for (size_t at = 0; at < length && at < 256; at += 64)
        __builtin_prefetch(text + at);
    __builtin_prefetch(text + length);
}

/* Prefetches a name whose length is not known yet, assuming the length of a typical C++ name. */
#define bulk_prefetch_string(text) bulk_prefetch((text), 192)
