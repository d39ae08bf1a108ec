/* Access to names in device memory, and a thread's position in its grid, warp and team. */
#pragma once

#include "core/kernels.h"

#define KERNEL extern "C" __global__ __launch_bounds__(BLOCK_THREADS) void

constexpr uint32_t WHOLE_WARP = ~0U;

struct Words {
    const uint64_t *at;
    uint32_t count;
};

static __device__ Words words_of(const DeviceNames &names, uint32_t index)
{
    const uint32_t start = __ldg(&names.starts[index]);
    return {names.words + start, __ldg(&names.starts[index + 1]) - start};
}

static __device__ const char *text_of(Words name)
{
    return reinterpret_cast<const char *>(name.at);
}

static __device__ uint32_t length_of(Words name)
{
    return 8 * (name.count - 1) + static_cast<uint32_t>(__ldg(&name.at[name.count - 1]) >> 56);
}

static __device__ size_t thread_index()
{
    return static_cast<size_t>(blockIdx.x) * BLOCK_THREADS + threadIdx.x;
}

static __device__ uint32_t lane()
{
    return threadIdx.x % WARP_THREADS;
}

static __device__ uint32_t team_rank()
{
    return threadIdx.x % TEAM;
}
