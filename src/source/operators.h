/* The binary operators of C on 64-bit integers, shared by #if and the parser. */
#pragma once

#include "source/atoms.h"

#include <stdbool.h>

/*
 * Returns a higher number for an operator that binds more tightly, or 0 if OPERATION is not a
 * binary operator.
 */
static inline unsigned operator_precedence(Atom operation)
{
    static const uint8_t precedences[PUNCT_PASTE] = {[PUNCT_OR] = 1,
                                                     [PUNCT_AND] = 2,
                                                     ['|'] = 3,
                                                     ['^'] = 4,
                                                     ['&'] = 5,
                                                     [PUNCT_EQUAL] = 6,
                                                     [PUNCT_NOT_EQUAL] = 6,
                                                     ['<'] = 7,
                                                     ['>'] = 7,
                                                     [PUNCT_LESS_EQUAL] = 7,
                                                     [PUNCT_GREATER_EQUAL] = 7,
                                                     [PUNCT_SHIFT_LEFT] = 8,
                                                     [PUNCT_SHIFT_RIGHT] = 8,
                                                     ['+'] = 9,
                                                     ['-'] = 9,
                                                     ['*'] = 10,
                                                     ['/'] = 10,
                                                     ['%'] = 10};
    return operation < PUNCT_PASTE ? precedences[operation] : 0;
}

static inline bool operator_compares(Atom operation)
{
    return operator_precedence(operation) == operator_precedence(PUNCT_EQUAL) ||
           operator_precedence(operation) == operator_precedence('<');
}

static inline bool operator_shifts(Atom operation)
{
    return operation == PUNCT_SHIFT_LEFT || operation == PUNCT_SHIFT_RIGHT;
}

/*
 * Computes LEFT OPERATION RIGHT, wrapping on overflow. Returns false if there is no result, as for
 * a division by zero or a shift by 64 bits or more.
 */
bool operator_apply(Atom operation, uint64_t left, uint64_t right, bool is_unsigned,
                    uint64_t *result);
