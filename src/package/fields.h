/* Metadata in the manner of mail headers, as wheels and debs have it. */
#pragma once

#include "base/str.h"

typedef struct {
    const char *name, *value; /* in the text, and so without an end of their own */
    size_t name_length, value_length;
} HeaderField;

/* Takes a field off *TEXT, with the indented lines that continue it. An empty line ends them all.
 */
bool field_take(const char **text, HeaderField *field);
/* Whether it has this NAME, in whatever case, and a value. */
bool field_is(const HeaderField *field, const char *name);
/* As one line. */
const char *field_value(Arena *arena, const HeaderField *field);
