/* Helpers for ranges of tokens. */
#include "source/token.h"

void tokens_spell(Arena *arena, TokenRange range, Buffer *text)
{
    for (const Token *token = range.first; token < range.end; token++) {
        if (token > range.first && token->flags & TOKEN_AFTER_SPACE)
            buffer_add(arena, text, " ", 1);
        buffer_add(arena, text, token_text(token), atom_length(token->atom));
    }
}

bool token_is_upper_case(const Token *token)
{
    return token->kind == TOKEN_IDENTIFIER &&
           !strpbrk(token_text(token), "abcdefghijklmnopqrstuvwxyz");
}

static bool opens_group(const Token *token)
{
    return token->atom == '(' || token->atom == '[' || token->atom == '{';
}

const Token *token_after_group(const Token *open, const Token *end)
{
    size_t depth = 0;
    do {
        depth += opens_group(open);
        depth -= depth && (open->atom == ')' || open->atom == ']' || open->atom == '}');
    } while (++open < end && depth);
    return open;
}

TokenRanges token_arguments(Arena *arena, const Token *open, const Token *end)
{
    TokenRanges arguments = {0};
    const Token *close = token_after_group(open, end) - 1;
    for (const Token *token = open + 1; token < close; token++) {
        const Token *first = token;
        while (token < close && token->atom != ',')
            token = opens_group(token) ? token_after_group(token, close) : token + 1;
        vec_push(arena, &arguments, (TokenRange){first, token});
    }
    return arguments;
}

void unread_words_add(Arena *arena, UnreadWords *words, TokenRange range, bool are_pieces)
{
    for (const Token *token = range.first; token < range.end; token++)
        if (token->kind == TOKEN_IDENTIFIER && token->atom >= FIXED_ATOM_COUNT)
            vec_push(arena, are_pieces ? &words->pieces : &words->names, token->atom);
}
