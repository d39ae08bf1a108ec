/* Detects a failure that no pattern recognizes, by the words in the last lines of the log. */
#pragma once

#include "base/str.h"

/*
 * Returns the first line near the end of the cleaned TEXT that looks like an error and is not
 * followed by a sign of success. Returns NULL if there is none.
 */
const char *last_error_line_in(Arena *arena, const char *text, size_t length);
