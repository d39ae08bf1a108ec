/* Tokens of C, C++ and CUDA source as it is written: nothing is included or expanded. */
#pragma once

#include "base/str.h"

typedef enum {
    TOKEN_END,
    TOKEN_WORD,
    TOKEN_NUMBER,
    TOKEN_STRING,    /* with its quotes */
    TOKEN_MARK,      /* one character of punctuation, or "->" or "##" */
    TOKEN_DIRECTIVE, /* all that follows the "#", continuation lines included */
} TokenKind;

typedef struct {
    const char *text;
    size_t length;
    unsigned line;
    TokenKind kind;
} Token;

typedef struct {
    const char *at, *end;
    unsigned line;
    bool in_directive; /* where "#" is an operator */
} Lexer;

/* TEXT must end in NUL. */
Lexer lexer_of_file(const char *text);
Lexer lexer_of_directive(const Token *directive);
Token lexer_next(Lexer *lexer);

/*
 * Passes quickly over code, up to the next brace, directive, comment or literal, or the next word
 * that could be a CUDA library's.
 */
void lexer_skim(Lexer *lexer);

/* A first look only: cuInit, cudaMalloc, cublasSgemm, nvmlInit, ncclSend, nppiAdd. */
static inline bool may_be_cuda_api(const char *word)
{
    return (word[0] == 'c' && word[1] == 'u') ||
           (word[0] == 'n' && (word[1] == 'v' || word[1] == 'c' || word[1] == 'p'));
}

static inline bool token_is(const Token *token, const char *text)
{
    return token->length == strlen(text) && memcmp(token->text, text, token->length) == 0;
}

static inline char *token_text(Arena *arena, const Token *token)
{
    return str_slice(arena, token->text, token->length);
}
