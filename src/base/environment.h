/* Lists of NAME=VALUE, as a program is given them. */
#pragma once

#include "base/str.h"

Strings environment_of_ours(Arena *arena);
/* NULL if it is not set. */
const char *environment_get(const Strings *environment, const char *name);
/* NAME=VALUE sets a variable, and a bare NAME removes it. */
void environment_set(Arena *arena, Strings *environment, const char *setting);
