/* A failure that no wording knows still ends a log with a complaint. */
#pragma once

#include "base/str.h"

/* The first such line near the end of the cleaned TEXT, unless success follows it; or NULL. */
const char *last_error_line_in(Arena *arena, const char *text, size_t length);
