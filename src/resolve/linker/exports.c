#include "resolve/linker/exports.h"

#include "base/path.h"
#include "binary/ldscript.h"

#include <fnmatch.h>

/* The more specific pattern wins, regardless of its version node or its position. */
typedef enum { MATCH_NONE, MATCH_ALL, MATCH_WILDCARD, MATCH_EXACT } MatchRank;

static void add_pattern(Arena *arena, SymbolPatterns *patterns, const char *pattern)
{
    if (strpbrk(pattern, "*?["))
        vec_push(arena, &patterns->wildcards, pattern);
    else
        map_add(arena, &patterns->names, pattern);
}

static MatchRank match_rank(const SymbolPatterns *patterns, const char *name)
{
    if (map_has(&patterns->names, name))
        return MATCH_EXACT;
    MatchRank best = MATCH_NONE;
    vec_each (pattern, &patterns->wildcards) {
        if (str_eq(*pattern, "*"))
            best = MATCH_ALL;
        else if (fnmatch(*pattern, name, 0) == 0)
            return MATCH_WILDCARD;
    }
    return best;
}

/* Returns false unless TEXT has the form: [NODE] { [global:] PATTERN; ... [local: ...] } [NODE]; */
static bool read_nodes(Arena *arena, const char *text, SymbolPatterns *global,
                       SymbolPatterns *local)
{
    const Strings tokens = ldscript_tokens(arena, text, "{};:");
    SymbolPatterns *list = NULL;
    for (size_t i = 0; i < tokens.len; i++) {
        const char *token = tokens.at[i], *next = i + 1 < tokens.len ? tokens.at[i + 1] : "";
        if (!list) {
            list = str_eq(token, "{") ? global : NULL;
        } else if (str_eq(token, "}")) {
            list = NULL;
        } else if (str_among(token, "global local") && str_eq(next, ":")) {
            list = str_eq(token, "local") ? local : global;
            i++;
        } else if (str_eq(next, ";")) {
            add_pattern(arena, list, token);
            i++;
        } else {
            return false;
        }
    }
    return tokens.len && !list && str_eq(*vec_last(&tokens), ";");
}

void exports_add_version_script(Arena *arena, ExportRules *rules, const char *text)
{
    if (!read_nodes(arena, text, &rules->global, &rules->local))
        rules->local = (SymbolPatterns){0};
}

void exports_limit_to(Arena *arena, ExportRules *rules, const char *list)
{
    const Strings names = str_split(arena, list, " \t\n");
    vec_each (name, &names)
        add_pattern(arena, &rules->global, *name);
    add_pattern(arena, &rules->local, "*");
}

static void free_regex(void *regex)
{
    regfree(regex);
}

void exports_set_regex(Arena *arena, ExportRules *rules, const char *pattern)
{
    regex_t *regex = arena_new(arena, regex_t);
    if (regcomp(regex, pattern, REG_EXTENDED | REG_NOSUB) != 0)
        return;
    arena_defer(arena, free_regex, regex);
    rules->regex = regex;
}

bool exports_hide(const ExportRules *rules, const char *name, const char *archive)
{
    vec_each (excluded, &rules->excluded_archives)
        if (archive && (str_eq(*excluded, "ALL") || str_eq(*excluded, path_base(archive))))
            return true;
    if (rules->regex && regexec(rules->regex, name, 0, NULL, 0) != 0)
        return true;
    const MatchRank local = match_rank(&rules->local, name);
    return local && local > match_rank(&rules->global, name);
}
