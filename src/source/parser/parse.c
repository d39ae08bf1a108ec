/*
 * Recursive descent over the preprocessor's tokens. It checks what a compiler would, and more: the
 * first construct that may be an error, in any version of the compiler, ends the work by longjmp().
 * So each check is sound by itself, and need not know how a compiler would go on.
 */
#include "source/parser/internal.h"

Parser *parser_create(Arena *arena)
{
    Parser *p = arena_new(arena, Parser);
    p->lasting = p->region.arena = arena;
    return p;
}

_Noreturn void parser_give_up(Parser *p, const char *reason)
{
    p->result.failure = reason;
    p->result.failure_at =
        p->token->kind || p->token == p->unit->tokens.at ? *p->token : p->token[-1];
    longjmp(*p->escape, 1);
}

static void make_room(Parser *p)
{
    const size_t count = atom_count(), old = p->atom_room;
    if (count <= old)
        return;
    p->atom_room = 2 * count;
    NameSlot *names = arena_array(p->lasting, NameSlot, p->atom_room);
    uint8_t *classes = arena_array(p->lasting, uint8_t, p->atom_room);
    vec_each (name, &p->named)
        names[*name] = p->names[*name];
    p->names = names;
    p->classes = old ? memcpy(classes, p->classes, old) : classes;
}

Atom parser_atom(Parser *p, const char *text, size_t length)
{
    const Atom atom = atom_intern(text, length);
    if (!atom)
        parser_give_up(p, "an empty name, or more distinct tokens than the limit");
    make_room(p);
    return atom;
}

void skip_brackets(Parser *p)
{
    size_t depth = 0;
    do {
        const unsigned class = p->class;
        depth += class == '(' || class == '[' || class == '{';
        if (!class || !depth)
            parser_give_up(p, "a syntax error");
        depth -= class == ')' || class == ']' || class == '}';
        advance(p);
    } while (depth);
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
    make_room(p);
}

static void read_unit(Parser *p)
{
    keywords_define(p);
    define_builtin_types(p);
    p->class = class_of(p, p->token);
    for (size_t next = 0; p->class != TOKEN_END;) {
        const size_t position = (size_t)(p->token - p->unit->tokens.at);
        while (next < p->unit->passages.len && p->unit->passages.at[next].first < position)
            next++;
        if (next < p->unit->passages.len && p->unit->passages.at[next].first == position)
            read_passage(p, &p->unit->passages.at[next]);
        else if (p->has_unknowns)
            read_or_pass_over(p, read_external_declaration);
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
    p->has_unknowns = true;
    p->escape = &escape;
    if (!setjmp(escape))
        read_unit(p);
    p->escape = NULL;
    return build_text_symbols(p);
}
