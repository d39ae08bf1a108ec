/*
 * A preprocessor for C, C++ and CUDA that produces the tokens of gcc -E or clang -E, or gives up.
 */
#pragma once

#include "source/preprocessor/unit.h"

Preprocessor *preprocessor_create(Arena *arena);

/* The result is valid until ARENA is destroyed or PP preprocesses another unit. */
const Preprocessed *preprocess(Preprocessor *pp, Arena *arena, const UnitInput *input);
