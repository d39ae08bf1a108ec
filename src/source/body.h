/* Finds the uses in the body of a function or macro, and tells them from its local variables. */
#pragma once

#include "source/outline.h"

/* An outline in the making. Its lists grow in SCRATCH, so that only their final size is kept. */
typedef struct {
    Arena *arena, *scratch;
    Outline outline;
    Branch *branch;
    Map words;
    unsigned body_count;
} Draft;

/* WORD as a string, of which a file has one copy. */
const char *draft_name(Draft *draft, const Token *word);
/* Adds an entity in the present branch. It is valid until the next is added. */
Entity *draft_add(Draft *draft, const Token *name, EntityKind kind, Token spelling);

typedef struct {
    Draft *draft;
    unsigned number, carrier;
    Token previous;
    enum { LEAD_NOTHING, LEAD_TYPE, LEAD_EXPRESSION } lead; /* what the statement has so far */
    bool is_declaration, is_extern, is_at_file_scope;
    unsigned parentheses;
    unsigned enclosing,
        enclosing_depth;        /* the outermost open call, and the parentheses around it */
    unsigned unevaluated_depth; /* inside sizeof: 1 + the parentheses around it */
} Body;

/* CARRIER is as in a Use. */
Body body_open(Draft *draft, unsigned carrier);
void body_add_parameter(Body *body, const Token *word);
/* LEXER stands after TOKEN. */
void body_read(Body *body, const Token *token, Lexer *lexer);
void body_close(const Body *body);
