/* conda's version ordering and match specs. */
#pragma once

#include "package/relations/relation.h"

int conda_version_compare(Arena *arena, const char *a, const char *b);
/* VERSIONS is an expression such as ">=1.2,<2.0a0|3.*". */
bool conda_version_matches(Arena *arena, const char *version, const char *versions);
/* Reads "numpy >=1.2 py3*", "numpy=1.2", "channel::numpy[version='>=1.2']" and the like. */
Requirement conda_read_requirement(Arena *arena, const char *text);
