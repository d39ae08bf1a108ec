/* For the few headers that both the C compiler and nvcc read, so that no rule is written twice. */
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

/* The first place from LOW up to HIGH where the RISING values reach VALUE, or else HIGH. */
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
 * Reads a name from its first byte on, in order. On a GPU a load costs the same for one byte as for
 * eight, and names are padded to whole words, so the rest of the word waits in HELD.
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
