/* C strings, lists of them, and a buffer to build one in. New strings live in the arena given. */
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

/* What follows PREFIX in TEXT, or NULL if TEXT starts otherwise. */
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
/* Whether WORD is one of the space-separated words of LIST. */
bool str_among(const char *word, const char *list);
/* Whether NAME matches one of the space-separated shell PATTERNS. */
bool name_matches(const char *name, const char *patterns);
/* How many characters both start with. */
size_t str_common_length(const char *a, const char *b);
/* Like strcmp, with NULL first. */
int str_compare(const char *a, const char *b);

char *str_copy(Arena *arena, const char *text);
char *str_slice(Arena *arena, const char *start, size_t length);
char *str_lower(Arena *arena, const char *text);
char *str_trim(Arena *arena, const char *text);
char *str_replace(Arena *arena, const char *text, const char *old, const char *replacement);
char *str_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
char *str_vformat(Arena *arena, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));
/* "1 file", "2 files". */
char *str_count(Arena *arena, size_t count, const char *noun);

/* The non-empty pieces of TEXT between any of the characters in SEPARATORS. */
Strings str_split(Arena *arena, const char *text, const char *separators);

/* A list of the arguments: strings_of(arena, "cc", "-c", source). */
#define strings_of(arena, ...)                                                                     \
    strings_from((arena), (const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})))
Strings strings_from(Arena *arena, const char *const *items, size_t count);
/* The strings that lie one after another in SIZE bytes, each with its NUL. They are borrowed. */
Strings strings_unpack(Arena *arena, const char *bytes, size_t size);
/* As exec() takes them: with a NULL at the end, and writable, though it never writes to them. */
char **strings_for_exec(Arena *arena, const Strings *list);
bool strings_contain(const Strings *list, const char *text);
void strings_add_once(Arena *arena, Strings *list, const char *text);
void strings_append(Arena *arena, Strings *list, const Strings *more);
/* Sorts bytewise and drops repeats. */
void strings_sort_unique(Strings *list);
char *strings_join(Arena *arena, const Strings *list, const char *separator);

void buffer_add(Arena *arena, Buffer *buffer, const char *bytes, size_t length);
void buffer_add_text(Arena *arena, Buffer *buffer, const char *text);
/* The contents as a string, valid until the buffer changes. */
char *buffer_text(Arena *arena, Buffer *buffer);
