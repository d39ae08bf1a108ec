/* Splits the bytes of a C, C++ or CUDA file into preprocessing tokens. */
#pragma once

#include "source/token.h"

/* Flags for the lexical differences between dialects. */
enum {
    LEX_RAW_STRINGS = 1 << 0,
    LEX_DIGIT_SEPARATORS = 1 << 1,
    LEX_SCOPE_OPERATOR = 1 << 2,
    LEX_UNICODE_STRINGS = 1 << 3,  /* u"", U"" and u8"" */
    LEX_LITERAL_SUFFIXES = 1 << 4, /* "text"_suffix is one token */
    LEX_REFUSE_TRIGRAPHS = 1 << 5, /* for a dialect that has trigraphs */
    LEX_STRICT_C89 = 1 << 6,       /* no // comments, and no p+ in a number */
    LEX_CXX = LEX_RAW_STRINGS | LEX_DIGIT_SEPARATORS | LEX_SCOPE_OPERATOR | LEX_UNICODE_STRINGS |
              LEX_LITERAL_SUFFIXES,
};

/*
 * Appends the tokens of the LENGTH bytes at TEXT, which a NUL must follow. Returns a reason why a
 * compiler may reject the text or tokenize it differently, or NULL if there is none.
 */
const char *tokenize(Arena *arena, const char *text, size_t length, unsigned mode, Tokens *tokens);

/* The byte offsets of a token in its text. END is exclusive. */
typedef struct {
    size_t start, end;
} TokenPlace;

typedef VEC(TokenPlace) TokenPlaces;

/* Like tokenize(), and also appends the offsets of each token to PLACES. */
const char *tokenize_with_places(Arena *arena, const char *text, size_t length, unsigned mode,
                                 Tokens *tokens, TokenPlaces *places);
