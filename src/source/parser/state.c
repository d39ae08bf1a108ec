/* The operations on the parser's state that all its other files use. */
#include "source/parser/state.h"

_Noreturn void parser_give_up(Parser *p, const char *reason)
{
    p->result.failure = reason;
    p->result.failure_at =
        p->token->kind || p->token == p->unit->tokens.at ? *p->token : p->token[-1];
    longjmp(*p->escape, 1);
}

void parser_grow_tables(Parser *p)
{
    const size_t count = atom_count(), old = p->atom_capacity;
    if (count <= old)
        return;
    p->atom_capacity = 2 * count;
    NameSlot *names = arena_array(p->persistent, NameSlot, p->atom_capacity);
    uint8_t *classes = arena_array(p->persistent, uint8_t, p->atom_capacity);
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
    parser_grow_tables(p);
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
