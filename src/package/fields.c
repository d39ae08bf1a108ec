#include "package/fields.h"

#include <strings.h>

bool field_take(const char **text, HeaderField *field)
{
    const char *start = *text, *end = strchrnul(start, '\n');
    if (end == start)
        return false;
    while (*end && (end[1] == ' ' || end[1] == '\t'))
        end = strchrnul(end + 1, '\n');
    *text = *end ? end + 1 : end;
    const size_t name_length = strcspn(start, ":\n");
    const char *value = start + name_length + (start[name_length] == ':');
    while (value < end && strchr(" \t\n", *value))
        value++;
    *field = (HeaderField){start, value, name_length, (size_t)(end - value)};
    return true;
}

bool field_is(const HeaderField *field, const char *name)
{
    return field->value_length && field->name_length == strlen(name) &&
           strncasecmp(field->name, name, field->name_length) == 0;
}

const char *field_value(Arena *arena, const HeaderField *field)
{
    return str_trim(
        arena, str_replace(arena, str_slice(arena, field->value, field->value_length), "\n", ""));
}
