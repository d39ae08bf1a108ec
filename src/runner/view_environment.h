/* The environment for a build in a private view. */
#pragma once

#include "base/str.h"

/* Returns the user's environment with a few necessary changes, for a build that starts in DIR. */
Strings view_environment(Arena *arena, const char *dir);
