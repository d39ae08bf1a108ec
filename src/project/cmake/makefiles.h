/*
 * Reads the makefiles that CMake writes. `make -n` would stop at the first library of another
 * target, would not show the links, and would run twice for each target.
 */
#pragma once

#include "project/rules/rules.h"

/* The rules of the build in DIR, or NULL. */
RuleGraph *cmake_read_makefiles(Arena *arena, const char *dir, Error *error);
