/* The lexer: from the bytes of a file to its tokens, with nothing included or expanded. */
#pragma once

#include "source/token.h"

/* The ways in which dialects differ in their tokens. */
enum {
    LEX_RAW_STRINGS = 1 << 0,
    LEX_DIGIT_SEPARATORS = 1 << 1,
    LEX_SCOPE_OPERATOR = 1 << 2,
    LEX_UNICODE_STRINGS = 1 << 3,  /* u"", U"" and u8"" */
    LEX_LITERAL_SUFFIXES = 1 << 4, /* "text"_suffix is one token */
    LEX_REFUSE_TRIGRAPHS = 1 << 5, /* where the dialect has them */
    LEX_STRICT_C89 = 1 << 6,       /* it has no // comments, and no p+ in a number */
    LEX_CXX = LEX_RAW_STRINGS | LEX_DIGIT_SEPARATORS | LEX_SCOPE_OPERATOR | LEX_UNICODE_STRINGS |
              LEX_LITERAL_SUFFIXES,
};

/*
 * Appends the tokens of the LENGTH bytes at TEXT, after which there must be a NUL. Returns why a
 * compiler may refuse the text or read it otherwise, or NULL.
 */
const char *tokenize(Arena *arena, const char *text, size_t length, unsigned mode, Tokens *tokens);

/* The offsets of a token's first byte and of the one after its last. */
typedef struct {
    size_t start, end;
} TokenPlace;

typedef VEC(TokenPlace) TokenPlaces;

/* The same, and appends the place of each token to PLACES. */
const char *tokenize_with_places(Arena *arena, const char *text, size_t length, unsigned mode,
                                 Tokens *tokens, TokenPlaces *places);
