/* The values of numbers, character constants and strings, for #if and for the parser. */
#pragma once

#include "source/token.h"

typedef struct {
    uint64_t value;
    bool is_decimal, is_unsigned;
    unsigned long_count; /* 1 for the suffix l, and 2 for ll */
} IntegerLiteral;

/* Returns false unless TEXT is an integer that fits 64 bits and has a standard suffix or none. */
bool literal_read_integer(const char *text, IntegerLiteral *literal);
/* Returns the suffix of a floating constant, which may be "", or NULL if TEXT is not one. */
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
    uint32_t last; /* the last code unit */
} TextLiteral;

/*
 * Decodes a string or a character constant, and appends the low byte of each code unit to BYTES
 * unless that is NULL. Returns false if the literal is raw, has a bad escape sequence, or has both
 * an encoding prefix and characters outside ASCII.
 */
bool literal_read_text(const Token *token, TextLiteral *literal, Arena *arena, Buffer *bytes);

/* Decodes a character constant. Returns false unless it consists of one code unit. */
bool literal_read_character(const Token *token, bool has_unsigned_char, Encoding *encoding,
                            int64_t *value);
