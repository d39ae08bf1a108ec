/* A preprocessor for C, C++ and CUDA that gives the tokens of gcc -E or clang -E, or gives up. */
#pragma once

#include "source/preprocessor/unit.h"

Preprocessor *preprocessor_create(Arena *arena);

/* The result lasts while ARENA does, and until the next call with this PP. */
const Preprocessed *preprocess(Preprocessor *pp, Arena *arena, const UnitInput *input);
