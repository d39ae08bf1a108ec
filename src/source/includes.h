/* Which files an #include may mean, where the compiler's -I flags are not known. */
#pragma once

#include "source/sources.h"

/* Fills in SOURCE's inclusions, and adds it to their includers. */
void includes_resolve(Sources *sources, Source *source);
