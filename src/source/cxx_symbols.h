/* The symbols of a C++ or CUDA unit before configure, from the outline of its preprocessed tokens.
 */
#pragma once

#include "source/preprocessor/preprocess.h"
#include "source/text_symbols.h"

/*
 * Its references are those to the functions and variables that the tree declares outside of
 * classes, and the calls that name a class.
 */
TextSymbols cxx_symbols(Arena *arena, const Preprocessed *unit);
