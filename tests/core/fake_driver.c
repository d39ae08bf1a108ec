/*
 * A libcuda.so.1 for machines without a GPU, so that the host's side of the GPU back end can be
 * tested there: packing, batches, rounds and failures. It does not test the real kernels.
 *
 *   FAKE_GPU_MIB       the device's memory, past which an allocation fails
 *   FAKE_GPU_FAILS_AT  the number of the first call to fail; all later calls fail too
 *   FAKE_GPU_LOG       a file that gets the name of each kernel that is run
 */
#include "fake_kernels.h"

#include <malloc.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { OUT_OF_MEMORY = 2, NOT_FOUND = 500, LAUNCH_FAILED = 719 };

static atomic_size_t calls, allocated;

static size_t setting(const char *name, size_t otherwise)
{
    const char *text = getenv(name);
    return text ? strtoul(text, NULL, 10) : otherwise;
}

static int status(void)
{
    return ++calls >= setting("FAKE_GPU_FAILS_AT", SIZE_MAX) ? LAUNCH_FAILED : 0;
}

static size_t capacity(void)
{
    return setting("FAKE_GPU_MIB", 16384) << 20;
}

/* The real functions take arguments, which the C calling conventions let these ignore. */
#define DOES_NOTHING(name, result)                                                                 \
    int name(void)                                                                                 \
    {                                                                                              \
        return result;                                                                             \
    }

DOES_NOTHING(cuInit, 0)
DOES_NOTHING(cuDeviceGet, 0)
DOES_NOTHING(cuDevicePrimaryCtxRelease_v2, 0)
DOES_NOTHING(cuCtxSetCurrent, status())
DOES_NOTHING(cuModuleLoadData, status())
DOES_NOTHING(cuMemHostRegister_v2, status())
DOES_NOTHING(cuMemHostUnregister, 0)
DOES_NOTHING(cuStreamSynchronize, status())
DOES_NOTHING(cuEventCreate, status())
DOES_NOTHING(cuEventRecord, status())
DOES_NOTHING(cuEventSynchronize, status())

int cuGetErrorString(int error, const char **text)
{
    *text = error == OUT_OF_MEMORY ? "out of memory" : "unspecified launch failure";
    return 0;
}

int cuDeviceGetAttribute(int *value)
{
    *value = 2;
    return status();
}

int cuDevicePrimaryCtxRetain(void **context)
{
    *context = &calls;
    return status();
}

int cuMemGetInfo_v2(size_t *available, size_t *total)
{
    *total = capacity();
    *available = *total - allocated;
    return status();
}

int cuMemAlloc_v2(void **address, size_t bytes)
{
    const int failure = status();
    if (failure || allocated + bytes > capacity())
        return failure ? failure : OUT_OF_MEMORY;
    *address = memset(malloc(bytes), 0xa5, bytes); /* a device's memory is not cleared */
    allocated += malloc_usable_size(*address);
    return 0;
}

int cuMemFree_v2(void *address)
{
    allocated -= malloc_usable_size(address);
    free(address);
    return 0;
}

int cuMemsetD8_v2(void *address, unsigned char byte, size_t count)
{
    const int failure = status();
    memset(address, byte, failure ? 0 : count);
    return failure;
}

int cuMemcpyHtoDAsync_v2(void *to, const void *from, size_t bytes)
{
    const int failure = status();
    memcpy(to, from, failure ? 0 : bytes);
    return failure;
}

int cuMemcpyDtoHAsync_v2(void *to, const void *from, size_t bytes)
{
    return cuMemcpyHtoDAsync_v2(to, from, bytes);
}

int cuModuleGetFunction(const FakeKernel **kernel, void *module, const char *name)
{
    (void)module;
    *kernel = fake_kernel(name);
    return *kernel ? status() : NOT_FOUND;
}

int cuLaunchKernel(const FakeKernel *kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                   void *stream, void **arguments)
{
    (void)grid_y, (void)grid_z, (void)block_y, (void)block_z, (void)shared_bytes, (void)stream;
    const int failure = status();
    if (failure)
        return failure;
    const char *path = getenv("FAKE_GPU_LOG");
    FILE *log = path ? fopen(path, "a") : NULL;
    if (log) {
        fprintf(log, "%s\n", kernel->name);
        fclose(log);
    }
    kernel->run(arguments[0], (size_t)grid_x * block_x);
    return 0;
}
