/* Finds where a Fortran source defines or mentions a procedure. */
#pragma once

#include "base/str.h"

/*
 * Returns the first line of TEXT that mentions the procedure whose symbol is SYMBOL, such as
 * "__grid_MOD_swap" or "swap_". With IS_DEFINITION, returns the line that starts its definition.
 * Returns 0 if there is no such line.
 */
unsigned fortran_find(const char *text, const char *symbol, bool is_definition);
