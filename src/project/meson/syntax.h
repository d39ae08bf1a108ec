/* The tokens of a meson.build, with its brackets paired. Nothing is evaluated. */
#pragma once

#include "project/build_file.h"

typedef struct {
    BuildWord word;
    bool is_string;
    size_t partner; /* of a bracket: how many tokens on the closing one is; else 0 */
} MesonToken;

/* An empty token stands before the first and after the last. */
typedef VEC(MesonToken) MesonTokens;

const MesonTokens *meson_tokens(BuildFile *file);

/* Whether TOKEN is this name or punctuation. */
bool meson_is(const MesonToken *token, const char *text);

/* The tokens of an expression. */
typedef struct {
    const MesonToken *first, *last; /* NULL if there is none */
} MesonValue;

/* The value of the keyword argument NAME in the call whose parenthesis is OPEN. */
MesonValue meson_keyword(const MesonToken *open, const char *name);
/* The last argument, with its keyword, or the last item of the list whose bracket is OPEN. */
MesonValue meson_last_item(const MesonToken *open);

static inline Extent meson_extent(MesonValue value)
{
    return (Extent){value.first->word.extent.start, value.last->word.extent.end};
}

/* TEXT as a string literal. */
const char *meson_quote(Arena *arena, const char *text);
