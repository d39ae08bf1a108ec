#include "package/relations/comparison.h"

VersionParts version_parts(Arena *arena, const char *version)
{
    const size_t digits = strspn(version, "0123456789");
    const bool has_epoch = version[digits] == ':';
    const char *rest = has_epoch ? version + digits + 1 : version, *dash = strrchr(rest, '-');
    return (VersionParts){str_slice(arena, version, has_epoch ? digits : 0),
                          dash ? str_slice(arena, rest, (size_t)(dash - rest)) : rest,
                          dash ? dash + 1 : ""};
}

int compare_digits(const char **a, const char **b)
{
    const char *first = *a + strspn(*a, "0"), *second = *b + strspn(*b, "0");
    const size_t first_length = strspn(first, "0123456789"),
                 second_length = strspn(second, "0123456789");
    *a = first + first_length;
    *b = second + second_length;
    if (first_length != second_length)
        return first_length > second_length ? 1 : -1;
    return memcmp(first, second, first_length);
}

bool operator_accepts(const char *text, int order)
{
    if (*text == '!')
        return order != 0;
    return memchr(text, order < 0 ? '<' : order > 0 ? '>' : '=', strspn(text, "<>=")) != NULL;
}

const char *after_operator(const char *text)
{
    text += strspn(text, "<>=!~");
    return text + strspn(text, " \t");
}
