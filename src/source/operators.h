/* The binary operators of C on integers of 64 bits, for #if and for the parser. */
#pragma once

#include "source/atoms.h"

#include <stdbool.h>

/* Higher for one that binds more tightly; 0 if OPERATION is no binary operator. */
static inline unsigned operator_precedence(Atom operation)
{
    static const uint8_t precedences[MARK_PASTE] = {[MARK_OR] = 1,
                                                    [MARK_AND] = 2,
                                                    ['|'] = 3,
                                                    ['^'] = 4,
                                                    ['&'] = 5,
                                                    [MARK_EQUAL] = 6,
                                                    [MARK_NOT_EQUAL] = 6,
                                                    ['<'] = 7,
                                                    ['>'] = 7,
                                                    [MARK_LESS_EQUAL] = 7,
                                                    [MARK_GREATER_EQUAL] = 7,
                                                    [MARK_SHIFT_LEFT] = 8,
                                                    [MARK_SHIFT_RIGHT] = 8,
                                                    ['+'] = 9,
                                                    ['-'] = 9,
                                                    ['*'] = 10,
                                                    ['/'] = 10,
                                                    ['%'] = 10};
    return operation < MARK_PASTE ? precedences[operation] : 0;
}

static inline bool operator_compares(Atom operation)
{
    return operator_precedence(operation) == operator_precedence(MARK_EQUAL) ||
           operator_precedence(operation) == operator_precedence('<');
}

static inline bool operator_shifts(Atom operation)
{
    return operation == MARK_SHIFT_LEFT || operation == MARK_SHIFT_RIGHT;
}

/* The result wraps around. False if it has none, as for a division by zero or too long a shift. */
bool operator_apply(Atom operation, uint64_t left, uint64_t right, bool is_unsigned,
                    uint64_t *result);
