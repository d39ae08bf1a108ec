/* Parses "Name: value" fields in the style of mail headers, as wheels and debs use them. */
#pragma once

#include "base/str.h"

typedef struct {
    const char *name, *value; /* pointers into the text, not NUL-terminated */
    size_t name_length, value_length;
} HeaderField;

/* Reads a field and its continuation lines, and advances *TEXT. Returns false at an empty line. */
bool field_take(const char **text, HeaderField *field);
/* Returns whether FIELD is called NAME, ignoring case, and has a non-empty value. */
bool field_is(const HeaderField *field, const char *name);
/* Returns the value with its continuation lines joined. */
const char *field_value(Arena *arena, const HeaderField *field);
