/* The tokens of C, C++ and CUDA, before and after preprocessing. */
#pragma once

#include "base/str.h"
#include "source/atoms.h"

typedef enum {
    TOKEN_END,
    TOKEN_IDENTIFIER, /* keywords too */
    TOKEN_NUMBER,
    TOKEN_CHARACTER, /* including its prefix and quotes */
    TOKEN_STRING,
    TOKEN_PUNCTUATOR,
    TOKEN_HEADER_NAME, /* <stdio.h>, in an #include */
    TOKEN_OTHER,       /* a stray character, an unterminated quote, a digraph or a non-ASCII name */
    TOKEN_PRAGMA,      /* a whole pragma in the output, such as "GCC visibility pop" */
    TOKEN_PARAMETER,   /* in the body of a macro */
} TokenKind;

enum {
    TOKEN_AFTER_SPACE = 1 << 0,
    TOKEN_STARTS_LINE = 1 << 1,
    TOKEN_NEVER_EXPANDS = 1 << 2, /* a macro's name, found inside that macro's own expansion */
    /* Only in the body of a macro, where they stand for ## and #. */
    TOKEN_IS_PASTED_TO_NEXT = 1 << 3,
    TOKEN_IS_STRINGIZED = 1 << 4,
    /* Outside macro bodies, in unconfigured mode (see preprocessor/unconfigured.c). */
    TOKEN_HAS_ALTERNATIVE = 1 << 3, /* its unknown conditional has several branches */
    TOKEN_IN_UNKNOWN_BRANCH = 1 << 5,
    TOKEN_FROM_UNKNOWN_MACRO = 1 << 6, /* the macro may have another definition, or none */
    TOKEN_UNDER_CUDA = 1 << 7,         /* an enclosing condition concerns CUDA */
    TOKEN_IS_UNCERTAIN = TOKEN_IN_UNKNOWN_BRANCH | TOKEN_FROM_UNKNOWN_MACRO,
    TOKEN_CONDITIONS = TOKEN_HAS_ALTERNATIVE | TOKEN_IS_UNCERTAIN | TOKEN_UNDER_CUDA,
};

typedef struct {
    Atom atom;
    uint32_t line; /* in an expansion, the line of the call; for TOKEN_PARAMETER, its index */
    uint16_t file; /* in the preprocessor's output, an index into Preprocessed.files */
    uint8_t kind, flags;
} Token;

typedef VEC(Token) Tokens;

/* The tokens from FIRST up to, but not including, END. */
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

/* Appends the spellings of the tokens to TEXT, with one space wherever the source has any. */
void tokens_spell(Arena *arena, TokenRange range, Buffer *text);

/* Whether TOKEN is an identifier without lower-case letters, as macros usually are. */
bool token_is_upper_case(const Token *token);

/*
 * Returns the token after the parentheses, brackets or braces that open at OPEN, or END if they
 * never close. If OPEN is any other token, returns the next token.
 */
const Token *token_after_group(const Token *open, const Token *end);

typedef VEC(TokenRange) TokenRanges;

/* Splits the contents of the parentheses that open at OPEN at their top-level commas. */
TokenRanges token_arguments(Arena *arena, const Token *open, const Token *end);

/*
 * Identifiers in text that was not understood, and that may therefore hide a definition. One of the
 * NAMES may be the defined name itself. One of the PIECES was an argument of an unknown macro,
 * which may have pasted it into a longer name.
 */
typedef struct {
    VEC(Atom) names, pieces;
} UnreadWords;

/* Adds the identifiers in RANGE, except keywords and other fixed atoms. */
void unread_words_add(Arena *arena, UnreadWords *words, TokenRange range, bool are_pieces);
