/* The tokens of C, C++ and CUDA, before and after preprocessing. */
#pragma once

#include "base/str.h"
#include "source/atoms.h"

typedef enum {
    TOKEN_END,
    TOKEN_IDENTIFIER, /* keywords too */
    TOKEN_NUMBER,
    TOKEN_CHARACTER, /* like the next, with its prefix and quotes */
    TOKEN_STRING,
    TOKEN_PUNCTUATOR,
    TOKEN_HEADER_NAME, /* <stdio.h>, in an #include */
    TOKEN_OTHER,       /* a stray character, an open quote, a digraph, or a name outside ASCII */
    TOKEN_PRAGMA,      /* a whole one, in the preprocessor's output: "GCC visibility pop" */
    TOKEN_PARAMETER,   /* in the body of a macro */
} TokenKind;

enum {
    TOKEN_AFTER_SPACE = 1 << 0,
    TOKEN_STARTS_LINE = 1 << 1,
    TOKEN_NEVER_EXPANDS = 1 << 2, /* it names a macro, and was met inside that macro's expansion */
    TOKEN_IS_PASTED_TO_NEXT = 1 << 3, /* in the body of a macro, like the next */
    TOKEN_IS_QUOTED = 1 << 4,
};

typedef struct {
    Atom atom;
    uint32_t line; /* where a macro has made it: that of the call. Of a parameter: its number */
    uint16_t file; /* in the preprocessor's output: an index of Preprocessed.files */
    uint8_t kind, flags;
} Token;

typedef VEC(Token) Tokens;

/* The tokens from FIRST up to END. */
typedef struct {
    const Token *first, *end;
} TokenRange;

static inline size_t range_length(TokenRange range)
{
    return (size_t)(range.end - range.first);
}

static inline const char *token_text(const Token *token)
{
    return atom_text(token->atom);
}

/* Appends their spellings to TEXT, with one space where the source has any between two. */
void tokens_spell(Arena *arena, TokenRange range, Buffer *text);
