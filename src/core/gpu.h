/*
 * The GPU back end. Errors are sticky: the first one is recorded, and all later driver calls are
 * skipped. Callers therefore need not check each call, and test gpu_failure() at the end.
 */
#pragma once

#include "base/context.h"
#include "core/driver.h"
#include "core/search.h"

#include <stdatomic.h>

/*
 * Smaller staging buffers would leave the bus idle between copies, and larger ones would not stay
 * in the CPU's cache.
 */
enum { MAX_DOUBLE_BUFFERS = 16, STAGING_BYTES = 2 << 20 };

typedef struct {
    char *bytes;  /* STAGING_BYTES of pinned memory */
    void *copied; /* an event that signals the end of the last copy of `bytes` */
} StagingBuffer;

/* The staging buffers of one thread, which fills one while the other is being copied. */
typedef struct {
    StagingBuffer filling, copying;
} DoubleBuffer;

typedef struct {
    const Context *run;
    Driver driver;
    int device;
    void *context, *module;
    unsigned multiprocessors;
    size_t memory; /* the bytes of device memory that we may use */
    void *pinned;
    DoubleBuffer buffers[MAX_DOUBLE_BUFFERS];
    unsigned thread_count;
    double kernel_seconds;
    atomic_bool has_failed;
    Error failure;
} Gpu;

/* Loads the driver into GPU, which must be zeroed. Returns false if there is no usable GPU. */
bool gpu_find(Gpu *gpu, Error *error);
/* Creates the context and loads the kernels. Call gpu_stop() before RUN's arena is destroyed. */
void gpu_start(Gpu *gpu, const Context *run);
void gpu_stop(Gpu *gpu);
/* Returns the first error, or NULL if there was none. */
const char *gpu_failure(const Gpu *gpu);

/* Like cpu_match() and cpu_nearest(). Return false if the GPU fails; the CPU can resume SEARCH. */
bool gpu_match(Gpu *gpu, const Names *references, const Names *definitions, const Scopes *scopes,
               uint32_t *answers);
bool gpu_nearest(Gpu *gpu, const Search *search);

/* The rest is for gpu_match.c, gpu_nearest.c and gpu_transfer.c. */

/*
 * Calls the driver unless it has failed before, and yields whether the call succeeded. ACTION
 * completes the error message "cannot ...".
 */
#define gpu_call(gpu, action, function, ...)                                                       \
    (!(gpu)->has_failed && gpu_check((gpu), (gpu)->driver.function(__VA_ARGS__), (action)))
bool gpu_check(Gpu *gpu, DriverStatus status, const char *action);

/* Makes the GPU's context current. Each thread must call this before it uses the GPU. */
void gpu_enter(Gpu *gpu);
/* Allocates device memory, which is freed when the arena is destroyed. */
void *gpu_alloc(Gpu *gpu, Arena *arena, size_t bytes);
void gpu_clear(Gpu *gpu, void *address, size_t bytes);
/* Runs KERNEL on at least THREADS threads, and waits for it. *JOB is the kernel's only argument. */
void gpu_run(Gpu *gpu, const char *kernel, size_t threads, void *job);
