/* What the install script of a deb or an rpm does to the loader's search. It is read, never run. */
#pragma once

#include "package/contents.h"

/* Adds the symlinks that it has update-alternatives make, as members of PACKAGE. */
void add_alternatives(Arena *arena, Package *package);
/* Whether it does more that may put LIBRARY on the loader's path. */
bool install_script_may_link(const Distribution *distribution, const char *library);
