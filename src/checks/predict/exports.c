#include "checks/predict/exports.h"

#include "base/file.h"

#include <fnmatch.h>

static void free_regex(void *regex)
{
    regfree(regex);
}

static const char *without_comments(Arena *arena, const char *script)
{
    char *text = str_copy(arena, script);
    for (char *at = text; (at = strpbrk(at, "#/")); at++) {
        const char *end = *at == '#' ? strchrnul(at, '\n') : at[1] == '*' ? strstr(at, "*/") : NULL;
        if (end)
            memset(at, ' ', (size_t)(end - at) + (*end == '*' ? 2 : 0));
    }
    return text;
}

void export_filter_add_script(Arena *arena, ExportFilter *filter, const char *version_script)
{
    if (strstr(version_script, "extern")) /* its patterns are for demangled names */
        return;
    const char *text = without_comments(arena, version_script);
    text = str_replace(arena, str_replace(arena, text, "{", " { "), "}", " } ");
    const Strings words = str_split(arena, text, " \t\n;:\"");
    Strings *list = NULL;
    vec_each (word, &words) {
        if (str_among(*word, "{ global"))
            list = &filter->shown;
        else if (str_among(*word, "} local"))
            list = str_eq(*word, "local") ? &filter->withheld : NULL;
        else if (list)
            vec_push(arena, list, *word);
    }
}

ExportFilter export_filter_of(Arena *arena, const LinkLine *line)
{
    ExportFilter filter = {0};
    Error ignored;
    regex_t *regex = line->export_regex ? arena_new(arena, regex_t) : NULL;
    if (regex && regcomp(regex, line->export_regex, REG_EXTENDED | REG_NOSUB) == 0) {
        arena_defer(arena, free_regex, regex);
        filter.regex = regex;
    }
    const char *text =
        line->export_list ? file_read_text(arena, line->export_list, &ignored) : NULL;
    if (text) {
        filter.shown = str_split(arena, text, " \t\n");
        filter.withheld = strings_of(arena, "*");
    }
    text = line->version_script ? file_read_text(arena, line->version_script, &ignored) : NULL;
    if (text)
        export_filter_add_script(arena, &filter, text);
    return filter;
}

static bool matches_any(const Strings *patterns, const char *name)
{
    vec_each (pattern, patterns)
        if (fnmatch(*pattern, name, 0) == 0)
            return true;
    return false;
}

bool export_filter_passes(const ExportFilter *filter, const char *name)
{
    if (filter->regex && regexec(filter->regex, name, 0, NULL, 0) != 0)
        return false;
    return !matches_any(&filter->withheld, name) || matches_any(&filter->shown, name);
}
