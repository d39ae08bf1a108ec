/* The environment of a build in a private view: the user's own, with as few changes as can be. */
#pragma once

#include "base/str.h"

/* DIR is where the build starts. */
Strings view_environment(Arena *arena, const char *dir);
