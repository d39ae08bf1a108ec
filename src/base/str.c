#include "base/str.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>

bool str_ends(const char *text, const char *suffix)
{
    const size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && str_eq(text + length - suffix_length, suffix);
}

bool str_among(const char *word, const char *list)
{
    const size_t length = strlen(word);
    while (*list) {
        const size_t span = strcspn(list, " ");
        if (span == length && memcmp(list, word, length) == 0)
            return true;
        list += span + (list[span] == ' ');
    }
    return false;
}

bool name_matches(const char *name, const char *patterns)
{
    char pattern[128];
    for (size_t length; *patterns; patterns += length + (patterns[length] == ' ')) {
        length = strcspn(patterns, " ");
        if (length >= sizeof pattern || (*patterns != *name && !strchr("*?[", *patterns)))
            continue;
        *(char *)mempcpy(pattern, patterns, length) = '\0';
        if (fnmatch(pattern, name, 0) == 0)
            return true;
    }
    return false;
}

size_t str_common_length(const char *a, const char *b)
{
    size_t length = 0;
    while (a[length] && a[length] == b[length])
        length++;
    return length;
}

int str_compare(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) : (a != NULL) - (b != NULL);
}

char *str_copy(Arena *arena, const char *text)
{
    return str_slice(arena, text, strlen(text));
}

char *str_slice(Arena *arena, const char *start, size_t length)
{
    return memcpy(arena_array(arena, char, length + 1), start, length);
}

char *str_lower(Arena *arena, const char *text)
{
    char *lower = str_copy(arena, text);
    for (char *at = lower; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return lower;
}

char *str_trim(Arena *arena, const char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    size_t length = strlen(text);
    while (length && isspace((unsigned char)text[length - 1]))
        length--;
    return str_slice(arena, text, length);
}

char *str_replace(Arena *arena, const char *text, const char *old, const char *replacement)
{
    Buffer result = {0};
    for (const char *hit; *old && (hit = strstr(text, old)); text = hit + strlen(old)) {
        buffer_add(arena, &result, text, (size_t)(hit - text));
        buffer_add_text(arena, &result, replacement);
    }
    buffer_add_text(arena, &result, text);
    return buffer_text(arena, &result);
}

char *str_vformat(Arena *arena, const char *format, va_list arguments)
{
    va_list measured;
    va_copy(measured, arguments);
    const int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    if (length < 0)
        die("out of memory");
    char *text = arena_array(arena, char, (size_t)length + 1);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

char *str_format(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = str_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

char *str_count(Arena *arena, size_t count, const char *noun)
{
    if (count != 1 && str_ends(noun, "ry"))
        return str_format(arena, "%zu %.*sies", count, (int)strlen(noun) - 1, noun);
    return str_format(arena, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

Strings str_split(Arena *arena, const char *text, const char *separators)
{
    Strings pieces = {0};
    char *rest = NULL;
    for (const char *piece = strtok_r(str_copy(arena, text), separators, &rest); piece;
         piece = strtok_r(NULL, separators, &rest))
        vec_push(arena, &pieces, piece);
    return pieces;
}

Strings strings_from(Arena *arena, const char *const *items, size_t count)
{
    Strings list = {0};
    vec_reserve(arena, &list, count);
    while (list.len < count)
        list.at[list.len++] = *items++;
    return list;
}

Strings strings_unpack(Arena *arena, const char *bytes, size_t size)
{
    Strings strings = {0};
    for (size_t at = 0; at < size; at += strlen(bytes + at) + 1)
        vec_push(arena, &strings, bytes + at);
    return strings;
}

char **strings_for_exec(Arena *arena, const Strings *list)
{
    char **array = arena_array(arena, char *, list->len + 1);
    if (list->len)
        memcpy(array, list->at, list->len * sizeof *array);
    return array;
}

bool strings_contain(const Strings *list, const char *text)
{
    vec_each (item, list)
        if (str_eq(*item, text))
            return true;
    return false;
}

void strings_add_once(Arena *arena, Strings *list, const char *text)
{
    if (!strings_contain(list, text))
        vec_push(arena, list, text);
}

void strings_append(Arena *arena, Strings *list, const Strings *more)
{
    vec_each (item, more)
        vec_push(arena, list, *item);
}

static int by_bytes(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void strings_sort_unique(Strings *list)
{
    vec_sort(list, by_bytes);
    size_t kept = 0;
    vec_each (item, list)
        if (!kept || !str_eq(list->at[kept - 1], *item))
            list->at[kept++] = *item;
    list->len = kept;
}

char *strings_join(Arena *arena, const Strings *list, const char *separator)
{
    Buffer joined = {0};
    vec_each (item, list) {
        if (item != list->at)
            buffer_add_text(arena, &joined, separator);
        buffer_add_text(arena, &joined, *item);
    }
    return buffer_text(arena, &joined);
}

void buffer_add(Arena *arena, Buffer *buffer, const char *bytes, size_t length)
{
    vec_reserve(arena, buffer, length + 1);
    memcpy(buffer->at + buffer->len, bytes, length);
    buffer->len += length;
}

void buffer_add_text(Arena *arena, Buffer *buffer, const char *text)
{
    buffer_add(arena, buffer, text, strlen(text));
}

char *buffer_text(Arena *arena, Buffer *buffer)
{
    vec_reserve(arena, buffer, 1);
    buffer->at[buffer->len] = '\0';
    return buffer->at;
}
