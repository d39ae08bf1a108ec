#include "report/fix.h"

/* Nobody reads more, and the search for repeats is quadratic. */
enum { MOST_FIXES = 64 };

Fixes fixes_from_words(Arena *arena, Strings texts)
{
    Fixes fixes = {0};
    vec_each (text, &texts)
        fixes_add_words(arena, &fixes, *text);
    return fixes;
}

void fixes_add_words(Arena *arena, Fixes *fixes, const char *text)
{
    if (!text || fixes->len == MOST_FIXES)
        return;
    vec_each (fix, fixes)
        if (str_eq(fix_text(arena, fix), text))
            return;
    vec_push(arena, fixes, (Fix){FIX_IN_WORDS, text});
}

const char *fix_text(Arena *arena, const Fix *fix)
{
    (void)arena;
    return fix->text;
}
