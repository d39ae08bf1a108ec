/* Reads the NAME=VALUE lines of a Libtool .la file, or of the libtool script itself. */
#pragma once

#include "base/str.h"

/* Returns the first value that TEXT assigns to NAME, without quotes, or "" if there is none. */
const char *libtool_setting(Arena *arena, const char *text, const char *name);
