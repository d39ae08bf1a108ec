/* Tokens of C, C++ and CUDA source as it is written: nothing is included or expanded. */
#pragma once

#include "base/str.h"

typedef enum {
    TOKEN_END,
    TOKEN_WORD,
    TOKEN_NUMBER,
    TOKEN_STRING,    /* with its quotes */
    TOKEN_MARK,      /* one character of punctuation, or "->", "::" or "##" */
    TOKEN_DIRECTIVE, /* all that follows the "#", continuation lines included */
} TokenKind;

typedef struct {
    const char *text;
    unsigned length;
    unsigned line;
    TokenKind kind;
} Token;

typedef VEC(Token) Tokens;

typedef struct {
    const char *at, *end;
    unsigned line;
    bool in_directive; /* where "#" is an operator */
} Lexer;

/* TEXT must end in NUL. */
Lexer lexer_of_file(const char *text);
Lexer lexer_of_directive(const Token *directive);
/* For a stretch of a file, which may hold directives. */
Lexer lexer_of_span(const Token *span);
Token lexer_next(Lexer *lexer);
/* All that is left, with each directive as one token. */
Tokens lexer_rest(Arena *arena, Lexer lexer);

/* The first character of the next token; NUL at the end. */
char lexer_peek(Lexer *lexer);

static inline bool token_is(const Token *token, const char *text)
{
    return token->length == strlen(text) && memcmp(token->text, text, token->length) == 0;
}

static inline bool token_equals(const Token *a, const Token *b)
{
    return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
}

static inline char *token_text(Arena *arena, const Token *token)
{
    return str_slice(arena, token->text, token->length);
}

/* The character of a token that is one character of punctuation; else NUL. */
static inline char token_mark(const Token *token)
{
    return (char)(token->kind == TOKEN_MARK && token->length == 1 ? *token->text : '\0');
}

/* Whether it is one of the space-separated words of LIST. */
bool token_among(const Token *token, const char *list);
/* Whether one of those is a part of it. */
bool token_holds_any(const Token *token, const char *list);
/* Whether it has no small letter, as is the custom for macros. */
bool token_is_upper_case(const Token *token);
/* The text from FIRST to LAST, both included. */
Token token_span(const Token *first, const Token *last);
/* The stretch from FIRST up to END. */
typedef struct {
    const Token *first, *end;
} TokenRange;

typedef VEC(TokenRange) TokenRanges;

/* The arguments, or parameters, between the parentheses that open at OPEN. */
TokenRanges token_arguments(Arena *arena, const Token *open, const Token *end);
/* The token after the parentheses, brackets or braces that open at OPEN; END if they never close.
 */
const Token *token_after_group(const Token *open, const Token *end);
