/* Reads build.ninja, and the files that it includes. */
#pragma once

#include "project/rules/rules.h"

enum { NINJA_DEEPEST_NESTING = 32, NINJA_EXPANSION_LIMIT_MIB = 1024 };

/* The rules of the build in DIR. NULL, with the file and line in ERROR, if Ninja would refuse it.
 */
RuleGraph *ninja_read(Arena *arena, const char *dir, Error *error);
/* The same, with the TEXT of build.ninja at hand. */
RuleGraph *ninja_parse(Arena *arena, const char *dir, const char *text, Error *error);
