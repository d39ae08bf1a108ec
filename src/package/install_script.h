/* Finds how a deb's or rpm's install script affects the library search, without running it. */
#pragma once

#include "package/contents.h"

/* Adds the symlinks that the script makes with update-alternatives to PACKAGE's members. */
void add_alternatives(Arena *arena, Package *package);
/* Returns whether the script may make LIBRARY findable in a way that we do not model. */
bool install_script_may_link(const Distribution *distribution, const char *library);
