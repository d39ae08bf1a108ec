/* The little that we read of Fortran: where a procedure is defined, or mentioned. */
#pragma once

#include "base/str.h"

bool is_fortran(const char *path);

/*
 * The first line of TEXT that names the procedure behind SYMBOL, such as "__grid_MOD_swap" or
 * "swap_"; with IS_DEFINITION, the one that opens it. 0 if there is none.
 */
unsigned fortran_find(const char *text, const char *symbol, bool is_definition);
