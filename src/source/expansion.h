/* Expands macros as the preprocessor would, for the names that no file spells out. */
#pragma once

#include "source/view.h"

/* Adds to the outline of VIEW's unit what its macro statements define and declare. */
void expand_statements(View *view);

/* The words that the macro call at USE pastes together, such as x_class for OBJ_NEW(x). */
Strings expand_pastes(Arena *arena, View *view, const Use *use);

/* Whether all that is given to MACRO is compiled as it stands: not dropped, pasted or quoted. */
bool macro_passes_arguments(const Entity *macro);
