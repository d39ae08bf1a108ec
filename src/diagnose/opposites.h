/* Names that are spelled almost alike because one does the opposite of the other. */
#pragma once

#include <stdbool.h>

/* As plan_construct and plan_destruct, or memRegister and memUnregister. Either may be mangled. */
bool names_are_opposite(const char *a, const char *b);
