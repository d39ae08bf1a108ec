/* The approximate symbols of a C++ or CUDA unit in a tree that has not been configured. */
#pragma once

#include "source/preprocessor/preprocess.h"
#include "source/text_symbols.h"

/*
 * The references in the result are to the functions and variables that the tree declares outside
 * classes, and to members that are used with their class, as in Grid::size().
 */
TextSymbols cxx_symbols(Arena *arena, const Preprocessed *unit);
