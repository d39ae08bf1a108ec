/*
 * The parser takes the tokens of one C unit, and returns either the symbol table of its object or a
 * reason to run the compiler. It is one pass of recursive descent, with scopes and types but no
 * syntax tree.
 *
 * 1. The files that follow C's grammar read the unit, starting from declarations.c. They check
 *    types with conversions.c and operations.c, and declare names with scope.c.
 * 2. entities.c merges the declarations of each function and global variable into an Entity. Each
 *    entity lists the entities that its body or initializer uses.
 * 3. symbol_table.c follows those uses from the definitions that are emitted, and adds the library
 *    calls that a compiler may generate (implied_references.c).
 *
 * The first construct that any version of the compiler may reject ends the parse by longjmp(). No
 * check needs error recovery, and a construct that is not implemented costs only time.
 *
 * parse_text() runs the same grammar in unconfigured mode, where macros and headers may be missing.
 * Checks are then off, recovery.c skips what does not parse, summaries.c avoids parsing headers
 * twice, and text_symbols.c replaces step 3.
 */
#include "source/parser/parse.h"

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
