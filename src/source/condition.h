/* What a preprocessor or Automake conditional says about CUDA, by its names alone. */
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

/* Ordered so that "and" is the lesser of two. */
typedef enum { TRUTH_NO, TRUTH_MAYBE, TRUTH_YES } Truth;

static inline Truth truth_and(Truth a, Truth b)
{
    return a < b ? a : b;
}

/* The code from an #if, #elif or #else to the next of them. NULL stands for unconditional code. */
typedef struct Branch {
    struct Branch *outer;
    struct Branch *earlier; /* of the same conditional */
    Token directive;
    Guard guard; /* with that of OUTER */
    Truth truth; /* as last worked out, in the view of this number */
    unsigned view;
} Branch;

static inline Guard branch_guard(const Branch *branch)
{
    return branch ? branch->guard : GUARD_NONE;
}

/* Whether a macro of this name is on without CUDA, as NO_CUDA is. */
bool names_lack_of_cuda(const Token *word);
/* HAVE_CUDA and CUDA_SUPPORT say only that CUDA is on; HAVE_CUDA_FABRIC asks more. */
bool names_cuda_switch(const Token *word);
/* FOO_CUDA_H guards a header against being read twice; HAVE_CUDA_H is a real condition. */
bool names_include_guard(const Token *word);

/* Whether the name of a macro, conditional, file or folder ties it to CUDA. */
bool names_cuda(const char *text, size_t length);
