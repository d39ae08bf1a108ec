/*
 * Recognizes names that are spelled almost alike but mean opposite things, so that one is not
 * suggested as the correct spelling of the other.
 */
#pragma once

#include <stdbool.h>

/* Returns true for pairs such as memRegister and memUnregister. Either name may be mangled. */
bool names_are_opposite(const char *a, const char *b);
