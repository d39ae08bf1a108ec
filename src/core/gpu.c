/* Manages a GPU's context and memory, and launches kernels. */
#include "core/gpu.h"

#include "core/bulk.h"
#include "core/image.h"
#include "core/kernels.h"

#include <stdlib.h>

typedef struct {
    Gpu *gpu;
    void *address;
} Allocation;

bool gpu_check(Gpu *gpu, DriverStatus status, const char *action)
{
    if (status != 0 && !atomic_exchange(&gpu->has_failed, true))
        driver_check(&gpu->driver, status, action, &gpu->failure);
    return status == 0;
}

const char *gpu_failure(const Gpu *gpu)
{
    return gpu->has_failed ? gpu->failure.text : NULL;
}

bool gpu_find(Gpu *gpu, Error *error)
{
    if (!gpu_image)
        return fail(error, "this cuda-probe was built without nvcc");
    return driver_open(&gpu->driver, &gpu->device, error);
}

/* Leaves a quarter of the free memory for the driver and for other users of the device. */
static size_t usable_memory(Gpu *gpu)
{
    size_t free = 0, total;
    (void)gpu_call(gpu, "query its free memory", get_memory, &free, &total);
    const char *setting = getenv("CUDA_PROBE_GPU_MIB");
    const size_t limit = setting ? strtoul(setting, NULL, 10) << 20 : 0;
    return limit && limit < free / 4 * 3 ? limit : free / 4 * 3;
}

static StagingBuffer open_buffer(Gpu *gpu, char *bytes)
{
    void *event = NULL;
    (void)gpu_call(gpu, "create an event", create_event, &event, DRIVER_EVENT_WITHOUT_TIMING);
    return (StagingBuffer){bytes, event};
}

/* Pinning our own huge pages takes a quarter of the time of allocating from the driver. */
static void open_buffers(Gpu *gpu, Arena *arena, unsigned jobs)
{
    gpu->thread_count = min_u32(jobs, MAX_DOUBLE_BUFFERS);
    const size_t bytes = (size_t)STAGING_BYTES * 2 * gpu->thread_count;
    char *memory = bulk_array(arena, char, bytes);
    if (!gpu_call(gpu, "pin host memory", pin, memory, bytes, 0))
        return;
    gpu->pinned = memory;
    for (size_t i = 0; i < gpu->thread_count; i++)
        gpu->buffers[i] = (DoubleBuffer){open_buffer(gpu, memory + 2 * i * STAGING_BYTES),
                                         open_buffer(gpu, memory + (2 * i + 1) * STAGING_BYTES)};
}

void gpu_start(Gpu *gpu, const Context *run)
{
    int multiprocessors = 0;
    gpu->run = run;
    context_trace(run, "GPU: found");
    (void)gpu_call(gpu, "create a context", retain_context, &gpu->context, gpu->device);
    gpu_enter(gpu);
    context_trace(run, "GPU: has a context");
    (void)gpu_call(gpu, "load the kernels", load_module, &gpu->module, gpu_image);
    (void)gpu_call(gpu, "count its multiprocessors", get_attribute, &multiprocessors,
                   DRIVER_ATTRIBUTE_MULTIPROCESSORS, gpu->device);
    gpu->multiprocessors = (unsigned)multiprocessors;
    gpu->memory = usable_memory(gpu);
    open_buffers(gpu, run->arena, run->jobs);
    context_trace(run, "GPU: ready, with %zu MiB to use", gpu->memory >> 20);
}

void gpu_stop(Gpu *gpu)
{
    if (!gpu->context)
        return;
    gpu->driver.set_context(gpu->context);
    if (gpu->pinned)
        gpu->driver.unpin(gpu->pinned);
    gpu->driver.release_context(gpu->device); /* also frees the module and events */
    context_trace(gpu->run, "GPU: stopped");
}

void gpu_enter(Gpu *gpu)
{
    (void)gpu_call(gpu, "enter its context", set_context, gpu->context);
}

static void release(void *data)
{
    const Allocation *allocation = data;
    allocation->gpu->driver.free(allocation->address);
}

void *gpu_alloc(Gpu *gpu, Arena *arena, size_t bytes)
{
    Allocation *allocation = arena_new(arena, Allocation);
    allocation->gpu = gpu;
    if (gpu_call(gpu, "allocate device memory", allocate, &allocation->address, bytes ? bytes : 1))
        arena_defer(arena, release, allocation);
    return allocation->address;
}

void gpu_clear(Gpu *gpu, void *address, size_t bytes)
{
    (void)gpu_call(gpu, "clear device memory", fill, address, 0, bytes);
}

void gpu_run(Gpu *gpu, const char *kernel, size_t threads, void *job)
{
    const unsigned blocks = (unsigned)((threads + BLOCK_THREADS - 1) / BLOCK_THREADS);
    void *function = NULL;
    if (!blocks || !gpu_call(gpu, "find a kernel", get_kernel, &function, gpu->module, kernel))
        return;
    (void)gpu_call(gpu, "copy to the device", await_stream, NULL); /* to time the kernel alone */
    const double start = bulk_clock();
    (void)gpu_call(gpu, "start a kernel", launch, function, blocks, 1, 1, BLOCK_THREADS, 1, 1, 0,
                   NULL, &job, NULL);
    (void)gpu_call(gpu, "finish a kernel", await_stream, NULL);
    const double seconds = bulk_clock() - start;
    gpu->kernel_seconds += seconds;
    context_trace(gpu->run, "GPU: %s took %.2f ms", kernel, 1e3 * seconds);
}
