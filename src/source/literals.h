/* The values of numbers, character constants and strings, for #if and for the parser. */
#pragma once

#include "source/token.h"

typedef struct {
    uint64_t value;
    bool is_decimal, is_unsigned;
    unsigned long_count; /* 1 for the suffix l, and 2 for ll */
} IntegerLiteral;

/* False if TEXT is no integer of 64 bits with a standard suffix. */
bool literal_read_integer(const char *text, IntegerLiteral *literal);
/* The suffix of a floating constant, which may be ""; NULL if TEXT is none. */
const char *literal_floating_suffix(const char *text);

typedef enum {
    ENCODING_PLAIN,
    ENCODING_UTF8,
    ENCODING_WIDE,
    ENCODING_UTF16,
    ENCODING_UTF32
} Encoding;

typedef struct {
    Encoding encoding;
    size_t length; /* in code units, without the NUL */
    uint32_t last; /* the last of them */
} TextLiteral;

/*
 * Reads a string or a character constant, and appends the low byte of each code unit to BYTES
 * unless that is NULL. False if it is raw, has a bad escape, or is wide and goes beyond ASCII.
 */
bool literal_read_text(const Token *token, TextLiteral *literal, Arena *arena, Buffer *bytes);

/* False unless the constant is one code unit. */
bool literal_read_character(const Token *token, bool has_unsigned_char, Encoding *encoding,
                            int64_t *value);
