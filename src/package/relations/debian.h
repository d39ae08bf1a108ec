/* Versions and relations as in Debian Policy, sections 5.6.12 and 7.1. */
#pragma once

#include "package/relations/relation.h"

int debian_version_compare(Arena *arena, const char *a, const char *b);
/* VERSIONS is a single comparison, such as ">= 1.2". */
bool debian_version_matches(Arena *arena, const char *version, const char *versions);
/* Parses the value of a FIELD such as Depends, and appends to RELATIONS. */
void debian_read_relations(Arena *arena, const char *field, RelationKind kind,
                           Relations *relations);
