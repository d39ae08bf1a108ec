/*
 * engine_nearest() is not used here. It is made for long symbols, and allows one edit per four
 * letters. Short words need more tolerance, and their commonest typo is a swap of two letters.
 */
#include "cli/suggest.h"

enum { MAX_EDITS = 2 };

static bool is_within(const char *typed, const char *word, int edits)
{
    while (*typed && *typed == *word)
        typed++, word++;
    if (!*typed || !*word)
        return strlen(typed) + strlen(word) <= (size_t)edits;
    if (edits-- == 0)
        return false;
    return is_within(typed + 1, word + 1, edits) || is_within(typed + 1, word, edits) ||
           is_within(typed, word + 1, edits) ||
           (typed[0] == word[1] && typed[1] == word[0] && is_within(typed + 2, word + 2, edits));
}

const char *suggestion(Arena *arena, const char *typed, const Strings *known)
{
    for (int edits = 1; edits <= MAX_EDITS; edits++)
        vec_each (word, known)
            if (is_within(typed, *word, edits))
                return str_format(arena, "; did you mean %s?", *word);
    return "; see --help";
}
