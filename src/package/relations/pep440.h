/* Python's version ordering and version specifiers (PEP 440). */
#pragma once

#include "base/str.h"

bool pep440_is_version(Arena *arena, const char *text);
/* An invalid version sorts before all valid ones. */
int pep440_compare(Arena *arena, const char *a, const char *b);
/* SPECIFIERS is a list such as ">=1.2,!=1.3.*". Pre-releases match, as pip's last resort. */
bool pep440_matches(Arena *arena, const char *version, const char *specifiers);
