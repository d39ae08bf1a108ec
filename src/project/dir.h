/* Small queries about a directory and the files in it, by which build systems are recognized. */
#pragma once

#include "base/str.h"

/* Returns the real path of the directory DIR that the user named, or NULL if it is no directory. */
const char *dir_resolve(Arena *arena, const char *dir, Error *error);
/* Whether DIR contains a regular file with one of the space-separated NAMES. */
bool dir_has_file(Arena *arena, const char *dir, const char *names);
/* Returns the text of the file NAME in DIR, or NULL if it cannot be read. */
const char *dir_read_file(Arena *arena, const char *dir, const char *name);
/* Returns what follows the first LEAD in that file, up to the end of the line, or NULL. */
const char *dir_read_value(Arena *arena, const char *dir, const char *name, const char *lead);
