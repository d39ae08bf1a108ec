#include "source/expansion.h"

enum { LONGEST_EXPANSION = 65536 };

/* The items of the parenthesised list that LEXER is about to read. */
static Strings read_list(Arena *arena, Lexer *lexer)
{
    Strings items = {0};
    size_t depth = 0;
    const char *start = NULL;
    for (Token token; (token = lexer_next(lexer)).kind != TOKEN_END;) {
        const bool is_separator = depth == 1 && (token_is(&token, ",") || token_is(&token, ")"));
        if (is_separator)
            vec_push(
                arena, &items,
                str_slice(arena, start ? start : "", start ? (size_t)(token.text - start) : 0));
        if (is_separator || (depth && !start))
            start = is_separator ? NULL : token.text;
        depth += token_is(&token, "(");
        if (!depth || (token_is(&token, ")") && --depth == 0))
            break;
    }
    vec_each (item, &items)
        *item = str_trim(arena, *item);
    return items;
}

static const char *expand(Arena *arena, const Entity *macro, const Entity *call)
{
    Lexer body = lexer_of_directive(&macro->spelling), list = lexer_of_directive(&call->spelling);
    const Strings parameters = read_list(arena, &body), arguments = read_list(arena, &list);
    Buffer text = {0};
    for (Token previous = {0}, token;
         (token = lexer_next(&body)).kind != TOKEN_END && text.len < LONGEST_EXPANSION;
         previous = token) {
        if (token_is(&token, "##") || token_is(&token, "#"))
            continue;
        if (!token_is(&previous, "##"))
            buffer_add_text(arena, &text, " ");
        size_t i = 0;
        while (i < parameters.len && !token_is(&token, parameters.at[i]))
            i++;
        if (i < parameters.len && i < arguments.len)
            buffer_add_text(arena, &text, arguments.at[i]);
        else
            buffer_add(arena, &text, token.text, token.length);
    }
    return buffer_text(arena, &text);
}

void expansion_outline(Arena *arena, const Entity *macro, const Entity *call, Outline *outline)
{
    const Outline expanded = outline_read(arena, expand(arena, macro, call), KEEP_CUDA_USES);
    vec_each (entity, &expanded.entities) {
        if (entity->kind != ENTITY_DEFINITION)
            continue;
        entity->line = call->line;
        entity->guard = call->guard;
        vec_push(arena, &outline->entities, *entity);
    }
}
