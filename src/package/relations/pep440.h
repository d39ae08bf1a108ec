/* Python's versions, and the specifiers that select among them. */
#pragma once

#include "base/str.h"

bool pep440_is_version(Arena *arena, const char *text);
/* A text that is no version comes before all that are. */
int pep440_compare(Arena *arena, const char *a, const char *b);
/* SPECIFIERS is as ">=1.2,!=1.3.*". A pre-release is accepted, as pip does if it has no other. */
bool pep440_matches(Arena *arena, const char *version, const char *specifiers);
