/* A bump allocator over a list of chunks. A large allocation gets a chunk of its own. */
#include "base/arena.h"

#include "base/error.h"

#include <pthread.h>
#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { SMALL_CHUNK_BYTES = 64 * 1024 };

/* Under AddressSanitizer every allocation gets its own chunk, so that overruns are detected. */
#ifndef __has_feature
#define __has_feature(feature) 0 /* NOLINT(bugprone-reserved-identifier): clang's own name */
#endif
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
#define OWN_CHUNK(arena, bytes) true
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define OWN_CHUNK(arena, bytes) ((bytes) > chunk_bytes(arena) / 4)
#endif

typedef struct Chunk {
    struct Chunk *next;
    alignas(max_align_t) unsigned char bytes[];
} Chunk;

typedef struct Deferred {
    struct Deferred *next;
    void (*release)(void *);
    void *resource;
} Deferred;

struct Arena {
    pthread_mutex_t lock;
    Chunk *chunks;
    Deferred *deferred;
    unsigned char *spare;
    size_t spare_bytes;
    size_t used_bytes;
};

static void *check_allocation(void *memory)
{
    if (!memory)
        die("out of memory");
    return memory;
}

Arena *arena_create(void)
{
    Arena *arena = check_allocation(calloc(1, sizeof *arena));
    pthread_mutex_init(&arena->lock, NULL);
    return arena;
}

Arena *arena_for_tables(void)
{
    static Arena arena = {.lock = PTHREAD_MUTEX_INITIALIZER};
    return &arena;
}

void arena_destroy(Arena *arena)
{
    for (const Deferred *deferred = arena->deferred; deferred; deferred = deferred->next)
        deferred->release(deferred->resource);
    while (arena->chunks) {
        Chunk *chunk = arena->chunks;
        arena->chunks = chunk->next;
        free(chunk);
    }
    pthread_mutex_destroy(&arena->lock);
    free(arena);
}

static unsigned char *add_chunk(Arena *arena, Chunk *chunk)
{
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    ASAN_POISON_MEMORY_REGION(&chunk->next + 1, sizeof *chunk - sizeof(void *)); /* the padding */
    return chunk->bytes;
}

/* A large arena switches to huge pages, which avoids most of its page faults. */
static size_t chunk_bytes(const Arena *arena)
{
    return arena->used_bytes < 2 * (size_t)HUGE_PAGE_BYTES ? SMALL_CHUNK_BYTES : HUGE_PAGE_BYTES;
}

static void refill_spare(Arena *arena)
{
    const size_t bytes = chunk_bytes(arena);
    Chunk *chunk =
        check_allocation(bytes == HUGE_PAGE_BYTES ? aligned_alloc(bytes, bytes) : malloc(bytes));
    if (bytes == HUGE_PAGE_BYTES)
        madvise(chunk, bytes, MADV_HUGEPAGE); /* only a hint */
    arena->spare = add_chunk(arena, chunk);
    arena->spare_bytes = bytes - sizeof *chunk;
}

/* Memory is zeroed here and not per chunk, because most arenas use little of their chunk. */
static unsigned char *take_spare(Arena *arena, size_t bytes)
{
    const size_t aligned = (bytes + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (!arena->spare || aligned > arena->spare_bytes)
        refill_spare(arena);
    unsigned char *memory = arena->spare;
    arena->spare += aligned;
    arena->spare_bytes -= aligned;
    arena->used_bytes += aligned;
    return memset(memory, 0, bytes);
}

void *arena_alloc(Arena *arena, size_t count, size_t item_size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, item_size, &bytes) || bytes > PTRDIFF_MAX / 2)
        die("out of memory");
    pthread_mutex_lock(&arena->lock);
    void *memory = OWN_CHUNK(arena, bytes)
                       ? add_chunk(arena, check_allocation(calloc(1, sizeof(Chunk) + bytes)))
                       : take_spare(arena, bytes);
    pthread_mutex_unlock(&arena->lock);
    return memory;
}

void arena_defer(Arena *arena, void (*release)(void *), void *resource)
{
    Deferred *deferred = arena_new(arena, Deferred);
    pthread_mutex_lock(&arena->lock);
    *deferred = (Deferred){arena->deferred, release, resource};
    arena->deferred = deferred;
    pthread_mutex_unlock(&arena->lock);
}
