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
    /* In the body of a macro only. */
    TOKEN_IS_PASTED_TO_NEXT = 1 << 3,
    TOKEN_IS_STRINGIZED = 1 << 4,
    /* Anywhere else, where some macros are unknown. */
    TOKEN_HAS_ALTERNATIVE = 1 << 3, /* its unknown branch is one of several */
    TOKEN_IN_UNKNOWN_BRANCH = 1 << 5,
    TOKEN_FROM_UNKNOWN_MACRO = 1 << 6, /* one that may have another definition, or none */
    TOKEN_UNDER_CUDA = 1 << 7,         /* a condition around it names CUDA */
    TOKEN_IS_UNCERTAIN = TOKEN_IN_UNKNOWN_BRANCH | TOKEN_FROM_UNKNOWN_MACRO,
    TOKEN_CONDITIONS = TOKEN_HAS_ALTERNATIVE | TOKEN_IS_UNCERTAIN | TOKEN_UNDER_CUDA,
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

/* Whether it is an identifier without a small letter, as is the custom for macros. */
bool token_is_upper_case(const Token *token);

/* The token after the parentheses, brackets or braces that open at OPEN; END if they never close.
 */
const Token *token_after_group(const Token *open, const Token *end);

typedef VEC(TokenRange) TokenRanges;

/* The arguments, or parameters, between the parentheses that open at OPEN. */
TokenRanges token_arguments(Arena *arena, const Token *open, const Token *end);

/*
 * Words from which a definition may have been made that was not understood. A piece was given to an
 * unknown macro, which may have pasted more to it.
 */
typedef struct {
    VEC(Atom) names, pieces;
} UnreadWords;

/* Adds the identifiers of RANGE. */
void unread_words_add(Arena *arena, UnreadWords *words, TokenRange range, bool are_pieces);
