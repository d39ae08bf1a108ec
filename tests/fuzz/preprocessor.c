/*
 * Fuzzes the preprocessor on a source and its header. Each input is preprocessed twice, to check
 * that replaying the cached chunks gives the same tokens.
 */
#include "harness.h"

#include "source/cxx_symbols.h"

#include <stdlib.h>

static void preprocess_twice(Arena *arena, const UnitInput *input)
{
    const Preprocessed *first = preprocess(preprocessor_create(arena), arena, input),
                       *second = preprocess(preprocessor_create(arena), arena, input);
    if (first->failure || second->failure)
        return;
    for (size_t i = 0; i <= first->tokens.len; i++)
        if (first->tokens.at[i].atom != second->tokens.at[i].atom)
            abort();
    if (input->unconfigured)
        cxx_symbols(arena, second);
}

void fuzz(Arena *arena, Bytes input)
{
    const UnitInput exact = input_unit(arena, input, false), open = input_unit(arena, input, true);
    preprocess_twice(arena, &exact);
    preprocess_twice(arena, &open);
}
