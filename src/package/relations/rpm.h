/* Versions and dependencies as in rpm's manual, with its boolean ones. */
#pragma once

#include "package/relations/relation.h"

/* A release counts only if both have one. */
int rpm_version_compare(Arena *arena, const char *a, const char *b);
/* VERSIONS is as ">= 1.2", or several such with commas between them. */
bool rpm_version_matches(Arena *arena, const char *version, const char *versions);
/* Adds what TEXT means: "a >= 1", or "(a or b)" and the like. */
void rpm_read_relation(Arena *arena, const char *text, RelationKind kind, Relations *relations);
