/* Converts between words and POSIX shell syntax. Nothing is expanded or run. */
#pragma once

#include "base/str.h"

/*
 * Returns WORD, quoted if a shell would otherwise change it. A word with bytes that a report cannot
 * print, such as a newline or Latin-1, is written as a printf command that recreates it.
 */
const char *shell_quote(Arena *arena, const char *word);
/* Returns a command line that a shell splits into exactly these words. */
char *shell_join(Arena *arena, const Strings *words);

/* Splits LINE at white space, and removes quotes and backslashes. Operators are not special. */
Strings shell_split(Arena *arena, const char *line);

/*
 * Reads the quoted string, backslash escape or plain character at TEXT, and appends its value to
 * WORD. Returns the position after it. An unclosed quote runs to the end of TEXT.
 */
const char *shell_read_piece(Arena *arena, const char *text, Buffer *word);
