/* Environments for child processes, as lists of NAME=VALUE strings. */
#pragma once

#include "base/str.h"

/* Returns this process's environment, as a new list that the caller may change. */
Strings environment_current(Arena *arena);
/* Returns the value of NAME, or NULL if it is not set. */
const char *environment_get(const Strings *environment, const char *name);
/* Applies SETTING, which is NAME=VALUE to set a variable, or a bare NAME to remove it. */
void environment_set(Arena *arena, Strings *environment, const char *setting);
