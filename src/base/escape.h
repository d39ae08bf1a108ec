/* Makes untrusted bytes safe to print. A byte that cannot be printed is replaced by \xNN. */
#pragma once

#include "base/arena.h"

/* Returns the length of the UTF-8 sequence at CHARACTER, or 0 if it is ill-formed. */
size_t utf8_length(const char *character);

/* Returns TEXT as valid UTF-8, which JSON requires. Quotes are left to the JSON library. */
const char *escape_for_json(Arena *arena, const char *text);
/* Returns TEXT as valid UTF-8 without control characters, which a terminal would interpret. */
const char *escape_for_terminal(Arena *arena, const char *text);

/*
 * Returns the position after the terminal escape sequence at TEXT, or TEXT if there is none. As
 * happens in pasted logs, the ESC may be missing or be spelled "^[".
 */
const char *skip_colour(const char *text);
/* Returns TEXT without its terminal escape sequences, such as colours and hyperlinks. */
char *without_colour(Arena *arena, const char *text);
