/* Finds the names in one statement at file scope, without knowing which words are types. */
#pragma once

#include "source/outline.h"

/* Its tokens, less everything between braces and in initializers. */
typedef VEC(Token) Statement;

/* Whether a "{" after these tokens opens the body of a function. */
bool statement_opens_function(const Statement *statement);
/* Whether it opens `extern "C"` or a namespace, whose contents are at file scope too. */
bool statement_opens_scope(const Statement *statement);

/* Adds the entities of a statement that ended in ";", or in the body of a function. The list of
 * them grows in SCRATCH. */
void statement_outline(Arena *arena, Arena *scratch, const Statement *statement, bool has_body,
                       Guard guard, Outline *outline);
