/*
 * Recursive descent over the preprocessor's tokens. It checks what a compiler would, and more: the
 * first construct that may be an error, in any version of the compiler, ends the work by longjmp().
 * So each check is sound by itself, and need not know how a compiler would go on.
 */
#include "source/parser/internal.h"

Parser *parser_create(Arena *arena)
{
    Parser *p = arena_new(arena, Parser);
    p->persistent = p->region.arena = arena;
    return p;
}

static void start_unit(Parser *p, Arena *arena, const Preprocessed *unit, const Dialect *dialect)
{
    vec_each (name, &p->named)
        p->names[*name] = (NameSlot){0};
    p->named.len = p->parameters.len = p->cases.len = 0;
    region_reset(&p->region);
    const size_t kept = offsetof(Parser, arena);
    memset((char *)p + kept, 0, sizeof *p - kept);
    p->arena = arena;
    p->unit = unit;
    p->dialect = dialect;
    p->token = unit->tokens.at;
    p->last_entity = &p->entities;
    parser_grow_tables(p);
}

static void read_unit(Parser *p)
{
    keywords_define(p);
    define_builtin_types(p);
    p->class = class_of(p, p->token);
    for (size_t next = 0; p->class != TOKEN_END;) {
        const size_t position = (size_t)(p->token - p->unit->tokens.at);
        while (next < p->unit->chunks.len && p->unit->chunks.at[next].first < position)
            next++;
        if (next < p->unit->chunks.len && p->unit->chunks.at[next].first == position)
            read_chunk(p, &p->unit->chunks.at[next]);
        else if (p->is_unconfigured)
            read_or_skip(p, read_external_declaration);
        else
            read_external_declaration(p);
    }
}

ParsedUnit parse_unit(Parser *p, Arena *arena, const Preprocessed *unit, const Dialect *dialect)
{
    jmp_buf escape;
    start_unit(p, arena, unit, dialect);
    p->escape = &escape;
    if (!setjmp(escape)) {
        read_unit(p);
        p->result.symbols = build_symbol_table(p);
    }
    p->escape = NULL;
    return p->result;
}

TextSymbols parse_text(Parser *p, Arena *arena, const Preprocessed *unit, const Dialect *dialect)
{
    jmp_buf escape;
    start_unit(p, arena, unit, dialect);
    p->is_unconfigured = true;
    p->escape = &escape;
    if (!setjmp(escape))
        read_unit(p);
    p->escape = NULL;
    return build_text_symbols(p);
}
