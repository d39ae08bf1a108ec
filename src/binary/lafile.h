/* Libtool's files of NAME=VALUE lines: a library's .la file, and the libtool script itself. */
#pragma once

#include "base/str.h"

/* The first value given to NAME, unquoted; "" if there is none. */
const char *libtool_setting(Arena *arena, const char *text, const char *name);
