#include "project/redirect.h"

#include <ctype.h>

static bool is_in_name(char c)
{
    return isalnum((unsigned char)c) || (c && strchr("_.+-", c));
}

/* Whether a path starts at HIT, and is not the tail of a longer one. "-I/a" starts one. */
static bool starts_path(const char *text, const char *hit)
{
    while (hit > text && is_in_name(hit[-1]))
        hit--;
    return hit == text || !strchr("/)}", hit[-1]);
}

static const char *redirect_one(Arena *arena, const char *text, const Redirection *redirection,
                                const char *kept_dir)
{
    const size_t length = strlen(redirection->from);
    Buffer result = {0};
    const char *pending = text;
    for (const char *hit = text; (hit = strstr(hit, redirection->from)); hit += length) {
        if (is_in_name(hit[length]) || !starts_path(text, hit) || str_starts(hit, kept_dir))
            continue;
        vec_reserve(arena, &result, result.len ? 0 : 2 * strlen(text));
        buffer_add(arena, &result, pending, (size_t)(hit - pending));
        buffer_add_text(arena, &result, redirection->to);
        pending = hit + length;
    }
    if (!result.len)
        return text;
    buffer_add_text(arena, &result, pending);
    return buffer_text(arena, &result);
}

const char *redirect(Arena *arena, const char *text, const Redirections *redirections,
                     const char *kept_dir)
{
    vec_each (redirection, redirections)
        text = redirect_one(arena, text, redirection, kept_dir);
    return text;
}

static bool follows_top_variable(const char *text, const char *at)
{
    if (at - text < 2 || at[-1] != '/' || !strchr(")}@", at[-2]))
        return false;
    const char *end = at - 2, *name = end;
    while (name > text && is_in_name(name[-1]))
        name--;
    const size_t length = (size_t)(end - name);
    return memmem(name, length, "top", 3) || memmem(name, length, "TOP", 3) ||
           memmem(name, length, "ROOT", 4);
}

const char *next_upward_path(const char *text, const char *at, UpwardPath *path)
{
    while ((at = strstr(at, "../"))) {
        *path = (UpwardPath){.is_from_top = follows_top_variable(text, at)};
        for (; str_starts(at, "../"); at += strlen("../"))
            path->ups++;
        for (path->name = at; is_in_name(*at); at++)
            path->length++;
        if (path->length && *path->name != '.')
            return at;
    }
    return NULL;
}
