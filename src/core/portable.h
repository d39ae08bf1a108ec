/*
 * Support for the headers that are compiled both as C and by nvcc, so that both back ends share one
 * implementation.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __CUDACC__
#define PORTABLE static __device__ __forceinline__
#else
#define PORTABLE static inline __attribute__((always_inline, unused))
#endif

#define NO_MATCH UINT32_MAX

PORTABLE uint32_t min_u32(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

PORTABLE uint32_t max_u32(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

PORTABLE uint32_t abs_diff(uint32_t a, uint32_t b)
{
    return a < b ? b - a : a - b;
}

/* Returns the first index in [LOW, HIGH) whose value is at least VALUE, or else HIGH. */
PORTABLE uint32_t lower_bound(const uint32_t *sorted_values, uint32_t low, uint32_t high,
                              uint32_t value)
{
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (sorted_values[middle] < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/*
 * Reads the bytes of a name in order from the first. On a GPU, loading eight bytes costs the same
 * as loading one, and names are padded to whole words, so `held` caches the rest of the current
 * word.
 */
typedef struct {
    const char *text;
    uint64_t held;
} NameBytes;

PORTABLE unsigned char read_byte(NameBytes *bytes, uint32_t at)
{
#ifdef __CUDACC__
    bytes->held = at % 8 ? bytes->held >> 8 : __ldg((const uint64_t *)bytes->text + at / 8);
    return (unsigned char)bytes->held;
#else
    return (unsigned char)bytes->text[at];
#endif
}
