/* The tokens of a meson.build, with its brackets paired. Nothing is evaluated. */
#pragma once

#include "project/build_file.h"

typedef struct {
    BuildWord word;
    bool is_string;
    size_t partner; /* for an opening bracket, the distance to the closing one; otherwise 0 */
} MesonToken;

/* The list starts and ends with an empty token, so that every real token has two neighbours. */
typedef VEC(MesonToken) MesonTokens;

const MesonTokens *meson_tokens(BuildFile *file);

/* Whether TOKEN is this name or punctuation. */
bool meson_is(const MesonToken *token, const char *text);

/* The tokens of an expression. */
typedef struct {
    const MesonToken *first, *last; /* NULL if there is none */
} MesonValue;

/* Returns the value of the keyword argument NAME in the call whose parenthesis is OPEN. */
MesonValue meson_keyword(const MesonToken *open, const char *name);
/* Returns the last argument or list item, with its keyword, inside the bracket OPEN. */
MesonValue meson_last_item(const MesonToken *open);

static inline Extent meson_extent(MesonValue value)
{
    return (Extent){value.first->word.extent.start, value.last->word.extent.end};
}

/* Returns TEXT as a string literal. */
const char *meson_quote(Arena *arena, const char *text);
