#include "core/bulk.h"

#include "base/pool.h"

#include <stdint.h>
#include <sys/mman.h>
#include <time.h>

typedef struct {
    void (*task)(void *, size_t, size_t);
    void *data;
    size_t count, grain;
} Ranges;

void *bulk_alloc(Arena *arena, size_t count, size_t item_size)
{
    if (count < HUGE_PAGE_BYTES / item_size)
        return arena_alloc(arena, count, item_size);
    const size_t pages = count * item_size / HUGE_PAGE_BYTES + 1;
    char *memory = arena_alloc(arena, pages + 1, HUGE_PAGE_BYTES);
    memory += -(uintptr_t)memory % HUGE_PAGE_BYTES;
    madvise(memory, pages * HUGE_PAGE_BYTES, MADV_HUGEPAGE); /* only a hint */
    return memory;
}

static void run_range(void *data, size_t index)
{
    const Ranges *ranges = data;
    const size_t begin = index * ranges->grain, end = begin + ranges->grain;
    ranges->task(ranges->data, begin, end < ranges->count ? end : ranges->count);
}

void bulk_run(unsigned jobs, size_t count, size_t grain,
              void (*task)(void *data, size_t begin, size_t end), void *data)
{
    pool_run(jobs, (count + grain - 1) / grain, run_range, &(Ranges){task, data, count, grain});
}

double bulk_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
