#include "core/cpu_sketch.h"

#include <stdlib.h>
#include <string.h>

/* Every supported architecture has 16-byte vectors. */
typedef uint8_t HalfSketch __attribute__((vector_size(SKETCH_BYTES / 2), may_alias));

void sketcher_init(Sketcher *sketcher)
{
    memset(sketcher, 0, sizeof *sketcher);
    for (unsigned byte = 0; byte <= UINT8_MAX; byte++)
        sketcher->of_byte[byte].counts[sketch_class((unsigned char)byte)] = 1;
}

static void add_saturating(HalfSketch *total, HalfSketch part)
{
    const HalfSketch sum = *total + part;
    *total = sum | (HalfSketch)(sum < part);
}

Sketch sketch_of(const Sketcher *sketcher, const char *text, uint32_t length)
{
    Sketch sketch = {0};
    for (uint32_t at = 0; at < length;) {
        HalfSketch low = {0}, high = {0};
        const uint32_t end = at + min_u32(length - at, UINT8_MAX); /* so that no count wraps */
#pragma GCC unroll 4
        for (; at < end; at++) {
            const HalfSketch *one = (const void *)&sketcher->of_byte[(unsigned char)text[at]];
            low += one[0];
            high += one[1];
        }
        add_saturating((void *)&sketch.octets[0], low);
        add_saturating((void *)&sketch.octets[2], high);
    }
    sketch.counts[SKETCH_CLASSES] = (uint8_t)min_u32(length, UINT8_MAX);
    return sketch;
}

/* Appends to PASSED the indexes of the sketches in block INDEX whose bits are set in LANES. */
static uint32_t *pass_lanes(uint32_t *passed, size_t index, unsigned lanes)
{
    for (; __builtin_expect(lanes, 0); lanes &= lanes - 1)
        *passed++ = (uint32_t)index * BLOCK_SKETCHES + (uint32_t)__builtin_ctz(lanes);
    return passed;
}

/* Compilers vectorize this for the baseline instruction set, such as SSE2 or NEON. */
static size_t filter_portable(const SketchBlock *blocks, size_t count, const Sketch *query,
                              uint32_t threshold, uint32_t *passed)
{
    uint32_t *next = passed;
    for (size_t i = 0; i < count; i++)
        for (unsigned lane = 0; lane < BLOCK_SKETCHES; lane++) {
            const uint64_t(*octets)[BLOCK_SKETCHES] = blocks[i].octets;
            const Sketch sketch = {
                .octets = {octets[0][lane], octets[1][lane], octets[2][lane], octets[3][lane]}};
            int sum = 0;
            for (size_t k = 0; k < SKETCH_BYTES; k++)
                sum += abs(sketch.counts[k] - query->counts[k]);
            next = pass_lanes(next, i, (unsigned)((uint32_t)sum <= threshold) << lane);
        }
    return (size_t)(next - passed);
}

#ifdef __x86_64__
#include <immintrin.h>

/* NOLINTBEGIN(portability-simd-intrinsics): filter_portable is the portable one */
__attribute__((target("avx2"))) static size_t filter_avx2(const SketchBlock *blocks, size_t count,
                                                          const Sketch *query, uint32_t threshold,
                                                          uint32_t *passed)
{
    const Sketch own = *query;
    uint32_t *next = passed;
    for (size_t i = 0; i < count; i++) {
        unsigned lanes = 0;
#pragma GCC unroll 2
        for (unsigned lane = 0; lane < BLOCK_SKETCHES; lane += 4) {
            __m256i excess = _mm256_set1_epi64x(-1 - (int64_t)threshold);
#pragma GCC unroll 4
            for (size_t k = 0; k < SKETCH_BYTES / 8; k++)
                excess +=
                    _mm256_sad_epu8(_mm256_loadu_si256((const void *)&blocks[i].octets[k][lane]),
                                    _mm256_set1_epi64x((int64_t)own.octets[k]));
            lanes |= (unsigned)_mm256_movemask_pd(_mm256_castsi256_pd(excess)) << lane;
        }
        next = pass_lanes(next, i, lanes);
    }
    return (size_t)(next - passed);
}

__attribute__((target("avx512bw"))) static size_t filter_avx512(const SketchBlock *blocks,
                                                                size_t count, const Sketch *query,
                                                                uint32_t threshold,
                                                                uint32_t *passed)
{
    const Sketch own = *query;
    uint32_t *next = passed;
    for (size_t i = 0; i < count; i++) {
        __m512i sum = _mm512_setzero_si512();
#pragma GCC unroll 4
        for (size_t k = 0; k < SKETCH_BYTES / 8; k++)
            sum += _mm512_sad_epu8(_mm512_loadu_si512(blocks[i].octets[k]),
                                   _mm512_set1_epi64((int64_t)own.octets[k]));
        next = pass_lanes(next, i, _mm512_cmple_epu64_mask(sum, _mm512_set1_epi64(threshold)));
    }
    return (size_t)(next - passed);
}
/* NOLINTEND(portability-simd-intrinsics) */
#endif

size_t supported_filters(SketchFilter *filters[MAX_FILTERS])
{
    size_t count = 0;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512bw"))
        filters[count++] = filter_avx512;
    if (__builtin_cpu_supports("avx2"))
        filters[count++] = filter_avx2;
#endif
    filters[count++] = filter_portable;
    return count;
}
