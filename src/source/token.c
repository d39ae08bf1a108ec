#include "source/token.h"

void tokens_spell(Arena *arena, TokenRange range, Buffer *text)
{
    for (const Token *token = range.first; token < range.end; token++) {
        if (token > range.first && token->flags & TOKEN_AFTER_SPACE)
            buffer_add(arena, text, " ", 1);
        buffer_add(arena, text, token_text(token), atom_length(token->atom));
    }
}
