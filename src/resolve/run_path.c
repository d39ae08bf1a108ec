#include "resolve/run_path.h"

#include <ctype.h>

const char *run_path_of(const Binary *binary)
{
    return binary->runpath ? binary->runpath : binary->rpath;
}

Strings run_path_split(Arena *arena, const char *list, const char *separators)
{
    Strings entries = {0};
    char *rest = list && *list ? str_copy(arena, list) : NULL;
    for (const char *entry; (entry = strsep(&rest, separators));)
        vec_push(arena, &entries, entry);
    return entries;
}

/* Returns the text after the token NAME if TEXT starts with that token, or else NULL. */
static const char *after_token(const char *text, const char *name)
{
    const bool is_braced = str_starts(text, "${");
    const char *end = *text == '$' ? str_after(text + 1 + is_braced, name) : NULL;
    if (end && is_braced)
        return str_after(end, "}");
    return end && !isalnum((unsigned char)*end) && *end != '_' ? end : NULL;
}

size_t run_path_count_token(const char *text, const char *name)
{
    size_t count = 0;
    for (; (text = strchr(text, '$')); text++)
        count += after_token(text, name) != NULL;
    return count;
}

const char *run_path_expand(Arena *arena, const char *entry, const PathTokens *tokens)
{
    if (!strchr(entry, '$'))
        return entry;
    Buffer result = {0};
    while (*entry) {
        const char *end, *value;
        if ((end = after_token(entry, "ORIGIN"))) {
            value = tokens->origin;
        } else if ((end = after_token(entry, "LIB"))) {
            value = tokens->lib;
        } else if ((end = after_token(entry, "PLATFORM"))) {
            value = tokens->platform;
        } else {
            buffer_add(arena, &result, entry++, 1);
            continue;
        }
        if (!value)
            return NULL;
        buffer_add_text(arena, &result, value);
        entry = end;
    }
    return buffer_text(arena, &result);
}

Strings run_path_dirs(Arena *arena, const char *list, const PathTokens *tokens)
{
    const Strings entries = run_path_split(arena, list, ":");
    Strings dirs = {0};
    vec_each (entry, &entries) {
        const char *dir = run_path_expand(arena, *entry, tokens);
        if (dir)
            vec_push(arena, &dirs, *dir ? dir : ".");
    }
    return dirs;
}

PathTokens run_path_linker_tokens(const char *origin, Machine machine)
{
    return (PathTokens){.origin = origin, .lib = machine.bits == 64 ? "lib64" : "lib"};
}
