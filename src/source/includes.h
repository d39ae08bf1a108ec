/* Which files an #include may mean, where the compiler's -I flags are not known. */
#pragma once

#include "source/sources.h"

/* Fills in SOURCE's inclusions, and adds it to their includers. */
void includes_resolve(Sources *sources, Source *source);
/* The same for `#include MACRO`. Due once the macros are indexed. */
void includes_resolve_computed(Sources *sources, Source *source);
