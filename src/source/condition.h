/* What a preprocessor or Automake conditional says about CUDA, judged by its names alone. */
#pragma once

#include "source/lexer.h"

/* Ordered so that the greater of two guards is what nesting them gives. */
typedef enum {
    GUARD_NONE,
    GUARD_OTHER, /* a condition that has nothing to do with CUDA */
    GUARD_CUDA,
    GUARD_NO_CUDA,
    GUARD_NEVER, /* #if 0 */
} Guard;

/* The guard of the code under the condition that LEXER is about to read. */
Guard guard_of_condition(Lexer *lexer);
Guard guard_negated(Guard guard);

static inline Guard guard_within(Guard outer, Guard inner)
{
    return outer > inner ? outer : inner;
}

/* Whether the name of a macro, conditional, file or folder ties it to CUDA. */
bool names_cuda(const char *text, size_t length);
