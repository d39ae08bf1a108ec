#include "checks/predict/gencode.h"

/* How many words the -gencode at WORDS[AT] has; 0 if there is none. */
static size_t option_length(const Strings *words, size_t at)
{
    const char *word = words->at[at] + strspn(words->at[at], "'\"");
    if (name_matches(word, "-gencode=* --generate-code=*"))
        return 1;
    return str_among(word, "-gencode --generate-code") && at + 1 < words->len ? 2 : 0;
}

size_t gencode_count(const Strings *words)
{
    size_t count = 0;
    for (size_t at = 0; at < words->len; at++)
        count += option_length(words, at) > 0;
    return count;
}

Strings gencode_keep_first(Arena *arena, const Strings *words, bool keeps_machine_code)
{
    Strings kept = {0};
    bool has_first = false;
    for (size_t at = 0; at < words->len; at++) {
        const size_t length = option_length(words, at);
        const char *virtual = length ? strstr(words->at[at + length - 1], "compute_") : NULL;
        if (!virtual) {
            vec_push(arena, &kept, words->at[at]);
            continue;
        }
        const int size = (int)strcspn(virtual, ",'\"");
        for (size_t i = 0; !has_first && keeps_machine_code && i < length; i++)
            vec_push(arena, &kept, words->at[at + i]);
        if (!has_first && !keeps_machine_code)
            vec_push(
                arena, &kept,
                str_format(arena, "-gencode=arch=%.*s,code=%.*s", size, virtual, size, virtual));
        has_first = true;
        at += length - 1;
    }
    return kept;
}

bool gencode_shapes_name(const char *symbol)
{
    return name_matches(symbol, "*THRUST_[0-9]*_NS* *CUB_[0-9]*");
}
