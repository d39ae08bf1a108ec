/*
 * C strings, lists of strings, and a buffer for building a string. New strings are allocated in the
 * arena that is passed. A list holds pointers, and does not copy the strings that are added to it.
 */
#pragma once

#include "base/error.h"
#include "base/vec.h"

#include <stdarg.h>
#include <stdbool.h>
#include <string.h>

typedef VEC(const char *) Strings;
typedef VEC(char) Buffer;

static inline bool str_eq(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

/* Returns what follows PREFIX in TEXT, or NULL if TEXT does not start with PREFIX. */
static inline const char *str_after(const char *text, const char *prefix)
{
    const size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

static inline bool str_starts(const char *text, const char *prefix)
{
    return str_after(text, prefix) != NULL;
}

bool str_ends(const char *text, const char *suffix);
/* Returns whether WORD is one of the space-separated words of LIST. */
bool str_among(const char *word, const char *list);
/* Returns whether NAME matches one of the space-separated shell PATTERNS. */
bool name_matches(const char *name, const char *patterns);
/* Returns the length of the common prefix of A and B. */
size_t str_common_length(const char *a, const char *b);
/* Like strcmp(), but accepts NULL, which sorts first. */
int str_compare(const char *a, const char *b);

char *str_copy(Arena *arena, const char *text);
/* Returns a NUL-terminated copy of the LENGTH bytes at START. */
char *str_slice(Arena *arena, const char *start, size_t length);
char *str_lower(Arena *arena, const char *text);
/* Returns a copy without leading and trailing white space. */
char *str_trim(Arena *arena, const char *text);
/* Returns a copy in which every occurrence of OLD is replaced. */
char *str_replace(Arena *arena, const char *text, const char *old, const char *replacement);
char *str_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
char *str_vformat(Arena *arena, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));
/* Returns COUNT and NOUN, in the plural if needed: "1 file", "2 files", "2 directories". */
char *str_count(Arena *arena, size_t count, const char *noun);

/* Splits TEXT at each of the characters in SEPARATORS, and drops empty pieces. */
Strings str_split(Arena *arena, const char *text, const char *separators);

/* Returns a list of its arguments, as in strings_of(arena, "cc", "-c", source). */
#define strings_of(arena, ...)                                                                     \
    strings_from((arena), (const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})))
Strings strings_from(Arena *arena, const char *const *items, size_t count);
/* Returns pointers to the consecutive NUL-terminated strings in the SIZE bytes at BYTES. */
Strings strings_unpack(Arena *arena, const char *bytes, size_t size);
/* Returns LIST as the NULL-terminated array that exec() takes. Do not modify the strings. */
char **strings_for_exec(Arena *arena, const Strings *list);
bool strings_contain(const Strings *list, const char *text);
/* Appends TEXT unless LIST has an equal string. The search is linear. */
void strings_add_once(Arena *arena, Strings *list, const char *text);
void strings_append(Arena *arena, Strings *list, const Strings *more);
/* Sorts LIST in strcmp() order, and removes duplicates. */
void strings_sort_unique(Strings *list);
char *strings_join(Arena *arena, const Strings *list, const char *separator);

void buffer_add(Arena *arena, Buffer *buffer, const char *bytes, size_t length);
void buffer_add_text(Arena *arena, Buffer *buffer, const char *text);
/* Returns the contents as a NUL-terminated string, which is valid until the buffer changes. */
char *buffer_text(Arena *arena, Buffer *buffer);
