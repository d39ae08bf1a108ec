/* The options of configure steps that Autoconf has not written. */
#include "project/options.h"

#include "base/file.h"
#include "base/path.h"
#include "project/cmake/cache.h"
#include "project/meson/syntax.h"

/* An option starts its line, and its help goes on to the next option. */
ConfigureOptions configure_options_in_help(Arena *arena, const char *top, const char *help)
{
    const Strings lines = str_split(arena, help, "\n");
    ConfigureOptions options = {0};
    vec_each (line, &lines) {
        const char *text = *line + strspn(*line, " \t[");
        const char *name = str_slice(arena, text, strcspn(text, " \t=[](,"));
        const bool is_variable = name_matches(name, "[A-Z][A-Z]*") && text > *line &&
                                 !strpbrk(name, "abcdefghijklmnopqrstuvwxyz:.");
        if (name_matches(name, "--[a-z]*") || is_variable)
            vec_push(arena, &options,
                     (ConfigureOption){configure_option_name(arena, name), top, text, .text = ""});
        else if (options.len)
            vec_last(&options)->help =
                str_format(arena, "%.400s %s", vec_last(&options)->help, text);
    }
    return options;
}

ConfigureOptions configure_options_of_cmake(Arena *arena, const char *top, const char *build_dir)
{
    Error ignored; /* options that cannot be read are never advised */
    const char *cache = cmake_cache_read(arena, build_dir, &ignored);
    const CmakeCacheEntries entries = cmake_cache_entries(arena, cache ? cache : "");
    ConfigureOptions options = {0};
    vec_each (entry, &entries)
        if (!str_eq(entry->type, "UNINITIALIZED"))
            vec_push(arena, &options,
                     (ConfigureOption){str_format(arena, "-D%s", entry->name), top, entry->help, "",
                                       entry->value});
    return options;
}

/* A list is given as -D takes it: with commas. */
static const char *meson_text(Arena *arena, MesonValue value)
{
    Strings items = {0};
    for (const MesonToken *token = value.first; token && token <= value.last; token++)
        if (token->is_string || value.first == value.last)
            vec_push(arena, &items, token->word.text);
    return strings_join(arena, &items, ",");
}

ConfigureOptions configure_options_of_meson(Arena *arena, const char *top)
{
    Error ignored;
    const char *text = file_read_text(arena, path_join(arena, top, "meson.options"), &ignored);
    text =
        text ? text : file_read_text(arena, path_join(arena, top, "meson_options.txt"), &ignored);
    BuildFile file = {arena, "", .text = text ? text : ""};
    const MesonTokens *tokens = meson_tokens(&file);
    ConfigureOptions options = {0};
    for (size_t i = 0; i + 2 < tokens->len; i++) {
        const MesonToken *open = &tokens->at[i + 1];
        if (meson_is(&tokens->at[i], "option") && meson_is(open, "(") && open[1].is_string)
            vec_push(arena, &options,
                     (ConfigureOption){str_format(arena, "-D%s", open[1].word.text), top,
                                       meson_text(arena, meson_keyword(open, "description")), "",
                                       meson_text(arena, meson_keyword(open, "value"))});
    }
    return options;
}
