/* Suggests a correction for a mistyped command or option. */
#pragma once

#include "base/str.h"

/*
 * Returns "; did you mean WORD?" for the closest word of KNOWN, or "; see --help" if none is close.
 */
const char *suggestion(Arena *arena, const char *typed, const Strings *known);
