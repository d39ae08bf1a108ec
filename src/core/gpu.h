/*
 * The back end on a GPU. The first failure is kept, and turns every later call into nothing, so
 * that its users read as if all went well and ask gpu_failure() at the end.
 */
#pragma once

#include "base/context.h"
#include "core/driver.h"
#include "core/search.h"

#include <stdatomic.h>

/* Smaller staging buffers would leave the bus idle between copies, and larger ones fall out of the
 * cache. */
enum { MAX_DOUBLE_BUFFERS = 16, STAGING_BYTES = 2 << 20 };

typedef struct {
    char *bytes;  /* pinned, STAGING_BYTES of them */
    void *copied; /* an event: the last copy of these bytes is done */
} StagingBuffer;

/* One thread's way over the bus: it fills one staging buffer while the other is being copied. */
typedef struct {
    StagingBuffer filling, copying;
} DoubleBuffer;

typedef struct {
    const Context *run;
    Driver driver;
    int device;
    void *context, *module;
    unsigned multiprocessors;
    size_t memory; /* how much of the device's we may use */
    void *pinned;
    DoubleBuffer buffers[MAX_DOUBLE_BUFFERS];
    unsigned thread_count;
    double kernel_seconds;
    atomic_bool has_failed;
    Error failure;
} Gpu;

/* Takes a zeroed GPU. False if there is none to use, which is no failure. */
bool gpu_find(Gpu *gpu, Error *error);
/* Readies a GPU that was found, with the run's threads to feed it. Stop it before the run ends. */
void gpu_start(Gpu *gpu, const Context *run);
void gpu_stop(Gpu *gpu);
const char *gpu_failure(const Gpu *gpu);

/* These return false if the GPU fails. A search is then still fit for the CPU to finish. */
bool gpu_match(Gpu *gpu, const Names *references, const Names *definitions, const Scopes *scopes,
               uint32_t *answers);
bool gpu_nearest(Gpu *gpu, const Search *search);

/* The rest is for those two. */

/* Calls the driver, unless the GPU has failed. ACTION completes the words "cannot ...". */
#define gpu_call(gpu, action, function, ...)                                                       \
    (!(gpu)->has_failed && gpu_check((gpu), (gpu)->driver.function(__VA_ARGS__), (action)))
bool gpu_check(Gpu *gpu, DriverStatus status, const char *action);

/* Each thread calls this before it first uses the GPU. */
void gpu_enter(Gpu *gpu);
/* Device memory for as long as the arena lives. */
void *gpu_alloc(Gpu *gpu, Arena *arena, size_t bytes);
void gpu_clear(Gpu *gpu, void *address, size_t bytes);
/* Runs a kernel on at least this many threads, and waits for it. JOB is its one argument. */
void gpu_run(Gpu *gpu, const char *kernel, size_t threads, void *job);
