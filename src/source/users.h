/* Which files use a name, and where. */
#pragma once

#include "source/sources.h"

/* The uses of any of NAMES in code: name by name, in the order of the files. */
UseSites uses_of(Sources *sources, const Strings *names);

/* The use of NAME that best explains why USER's object refers to it; its source may be NULL. */
UseSite use_site_for(Sources *sources, const Source *user, const char *name);
