/* Finds the names in one statement at file scope, without knowing which words are types. */
#pragma once

#include "source/body.h"

/* A namespace, class or linkage block. NULL stands for the file itself. */
typedef struct Block {
    const struct Block *outer;
    const char *name;       /* its own, or that of the nearest block around it that has one */
    size_t statement_start; /* of the statement that it is part of */
    enum { BLOCK_NAMESPACE, BLOCK_RECORD, BLOCK_ENUM } kind;
    bool is_extern_c, is_anonymous_namespace;
} Block;

/* Its tokens, less everything between braces and in initializers. */
typedef struct {
    const Token *first, *end;
    const Block *block;
} Statement;

/* Whether a "{" after it opens the body of a function. */
bool statement_opens_function(const Statement *statement);
/* Whether a "{" after it opens a block. If so, BLOCK is filled in. */
bool statement_opens_block(Draft *draft, const Statement *statement, Block *block);

/*
 * Adds the entities of a statement that ended in ";", or in the body of a function. Returns the
 * last function among them as Use.carrier has it, or 0.
 */
unsigned statement_outline(Draft *draft, const Statement *statement, bool has_body);
