/* Other people's bytes, made safe to show. What cannot be shown becomes \xNN. */
#pragma once

#include "base/arena.h"

/* The length of this CHARACTER if it is well-formed UTF-8 (Unicode, table 3-7), or 0. */
size_t utf8_length(const char *character);

/* Valid UTF-8, as JSON demands. */
const char *escape_for_json(Arena *arena, const char *text);
/* Valid UTF-8 without control characters, which a terminal would obey. */
const char *escape_for_terminal(Arena *arena, const char *text);

/* Past one terminal escape, even one whose ESC was lost or spelled "^[". Else TEXT itself. */
const char *skip_colour(const char *text);
/* What a compiler has printed, without its colours and links. */
char *without_colour(Arena *arena, const char *text);
