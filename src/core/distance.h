/*
 * Bounded edit distance, by Myers' bit-parallel algorithm with Hyyro's diagonal band. The rows of
 * the dynamic-programming matrix are the bytes of the query, and its columns those of the
 * candidate.
 *
 * A path of at most BOUND edits stays within BOUND + 1 diagonals, so a column needs only that many
 * bits, however long the names are. Values never decrease along the diagonal that ends in the
 * result, so most candidates can be rejected after a few columns.
 */
#pragma once

#include "core/portable.h"

#ifdef __CUDACC__
typedef uint32_t Word;
#else
typedef uint64_t Word;
#endif

enum { WORD_BITS = 8 * sizeof(Word), MASKS = 32 };

/*
 * Bit masks of the positions at which each byte occurs in a query. Each word of rows has 16 masks
 * for the low nibble and 16 for the high nibble, which are ANDed. That takes an eighth of the space
 * of 256 masks, and fills one cache line of a GPU.
 */
typedef struct {
    Word *masks;
    uint32_t length;
} Pattern;

PORTABLE uint32_t band_words(uint32_t bound, uint32_t word_bits)
{
    return bound / word_bits + 1;
}

/* Returns the largest edit distance that still counts as near. */
PORTABLE uint32_t distance_limit(uint32_t query_length)
{
    return query_length / 4;
}

/*
 * Returns the number of masks in a pattern. It includes empty rows for the band to overhang: one
 * band above the query, and two below it to allow for rounding.
 */
PORTABLE size_t pattern_masks(uint32_t length, uint32_t word_bits)
{
    return (length / word_bits + 3 * (size_t)band_words(distance_limit(length), word_bits) + 1) *
           MASKS;
}

PORTABLE Word *pattern_row(const Pattern *pattern, uint32_t row)
{
    const uint32_t margin = band_words(distance_limit(pattern->length), WORD_BITS) * WORD_BITS;
    return pattern->masks + (size_t)((margin + row) / WORD_BITS) * MASKS;
}

/* Sets the bits for the query TEXT. The masks must start as zeros. */
PORTABLE void pattern_fill(const Pattern *pattern, const char *text)
{
    for (uint32_t row = 0; row < pattern->length; row++) {
        const unsigned char byte = (unsigned char)text[row];
        pattern_row(pattern, row)[byte % 16] |= (Word)1 << row % WORD_BITS;
        pattern_row(pattern, row)[16 + byte / 16] |= (Word)1 << row % WORD_BITS;
    }
}

PORTABLE Word rows_with(const Word *masks, unsigned char byte)
{
    return masks[byte % 16] & masks[16 + byte / 16];
}

PORTABLE Word low_bits(uint32_t count)
{
    return count < WORD_BITS ? ((Word)1 << count) - 1 : ~(Word)0;
}

PORTABLE Word bits_from(Word low, Word high, uint32_t shift)
{
#ifdef __CUDACC__
    return __funnelshift_r(low, high, shift);
#else
    return low >> shift | high << 1 << (WORD_BITS - 1 - shift);
#endif
}

/* One column of the band, as the vertical deltas: `rises` and `falls` are Myers' Pv and Mv. */
typedef struct {
    Word *rises, *falls;
    uint32_t words;
    uint32_t goal; /* the bit of the diagonal that ends in the result */
} Band;

/*
 * Advances the band to the column of BYTE, where it starts at row TOP. Returns whether the value on
 * the goal diagonal stayed the same.
 */
PORTABLE bool band_step(const Band *band, const Pattern *pattern, uint32_t top, unsigned char byte)
{
    const Word *masks = pattern_row(pattern, top);
    Word lower = rows_with(masks, byte), carry = 0, kept = 0, level = 0, grows = 0, shrinks = 0;
    for (uint32_t w = 0; w <= band->words; w++) {
        const Word level_above = level, grows_above = grows, shrinks_above = shrinks;
        level = 0;
        if (w < band->words) {
            const Word rises = band->rises[w], falls = band->falls[w], upper = lower;
            lower = rows_with(masks += MASKS, byte);
            const Word equal = bits_from(upper, lower, top % WORD_BITS);
            const Word partial = (equal & rises) + rises, sum = partial + carry;
            carry = (partial < rises) | (sum < partial);
            level = (sum ^ rises) | equal | falls; /* D0: equal to the cell diagonally before */
            grows = falls | ~(level | rises);      /* Ph: more than the cell to the left */
            shrinks = level & rises;
            kept |= band->words == 1 || w == band->goal / WORD_BITS ? level : 0;
        }
        if (w > 0) {
            const Word slid = bits_from(level_above, level, 1);
            band->rises[w - 1] = shrinks_above | ~(slid | grows_above);
            band->falls[w - 1] = slid & grows_above;
        }
    }
    return kept >> band->goal % WORD_BITS & 1;
}

/*
 * Returns the edit distance between the pattern and TEXT, or a value above BOUND if it exceeds
 * BOUND. Their lengths must differ by at most BOUND. WORDS is at least band_words(BOUND), and STATE
 * is scratch space of twice that many words. A constant WORDS keeps the band in registers.
 */
PORTABLE uint32_t distance_within(const Pattern *pattern, const char *text, uint32_t length,
                                  uint32_t bound, uint32_t words, Word *state)
{
    uint32_t distance = abs_diff(pattern->length, length);
    const uint32_t above = (bound - distance) / 2 + (length > pattern->length ? distance : 0);
    const Band band = {state, state + words, words, above + pattern->length - length};
    for (uint32_t w = 0; w < words; w++) {
        state[words + w] = low_bits(above - min_u32(above, w * WORD_BITS));
        state[w] = ~state[words + w];
    }
    NameBytes bytes = {text, 0};
    /*
     * The top row starts negative and wraps around. pattern_row() adds a margin that undoes that.
     */
    for (uint32_t column = 0; column < length && distance <= bound; column++)
        distance += !band_step(&band, pattern, column - above, read_byte(&bytes, column));
    return distance;
}
