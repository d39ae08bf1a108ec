/* What to do about a finding. */
#pragma once

#include "base/str.h"

typedef enum {
    FIX_IN_WORDS, /* a change that only a person can make */
} FixKind;

typedef struct {
    FixKind kind;
    const char *text;
} Fix;

typedef VEC(Fix) Fixes;

/* A list of the arguments, each a FIX_IN_WORDS. */
#define fixes_in_words(arena, ...) fixes_from_words((arena), strings_of((arena), __VA_ARGS__))
Fixes fixes_from_words(Arena *arena, Strings texts);
/* Adds a FIX_IN_WORDS, unless TEXT is NULL or there already. */
void fixes_add_words(Arena *arena, Fixes *fixes, const char *text);

/* One line without a full stop. */
const char *fix_text(Arena *arena, const Fix *fix);
