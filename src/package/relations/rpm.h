/* rpm's version ordering and dependencies, including boolean dependencies. */
#pragma once

#include "package/relations/relation.h"

/* The releases are compared only if both versions have one. */
int rpm_version_compare(Arena *arena, const char *a, const char *b);
/* VERSIONS is a comma-separated list of comparisons such as ">= 1.2". */
bool rpm_version_matches(Arena *arena, const char *version, const char *versions);
/* Parses a dependency such as "a >= 1" or "(a or b)", and appends to RELATIONS. */
void rpm_read_relation(Arena *arena, const char *text, RelationKind kind, Relations *relations);
