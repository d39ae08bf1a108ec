/* Scans configure.ac for simple tests of --enable and --with options. */
#include "checks/predict/unconfigured/requested_macros.h"

#include "base/file.h"
#include "base/path.h"

#include <ctype.h>

/* Returns "$enable_gpu" for --enable-gpu, or NULL for an argument that enables nothing. */
static const char *variable_of(Arena *arena, const char *argument)
{
    if (!name_matches(argument, "--enable-?* --with-?*") || str_ends(argument, "=no"))
        return NULL;
    return str_replace(
        arena, str_format(arena, "$%.*s", (int)strcspn(argument + 2, "="), argument + 2), "-", "_");
}

/* AT follows the variable in a test. Returns the text after the test if it is true, or NULL. */
static const char *after_test(Arena *arena, const char *at, bool is_yes)
{
    const size_t length = strcspn(at, "];\n");
    const char *test =
        str_replace(arena, str_replace(arena, str_slice(arena, at, length), "\"", ""), " ", "");
    return str_among(test, "!=no !=xno") || (is_yes && str_among(test, "=yes =xyes")) ? at + length
                                                                                      : NULL;
}

/* Collects AC_DEFINEs up to the end of BRANCH, or up to the first nested test or check. */
static void add_definitions(Arena *arena, const char *branch, Strings *macros)
{
    int depth = *branch == ']' ? 0 : 1;
    for (const char *at = branch + 1; *at; at++) {
        depth += (*at == '[') - (*at == ']');
        if (!depth && *at == ']')
            return;
        if (isalnum((unsigned char)at[-1]) || at[-1] == '_' || !isalpha((unsigned char)*at))
            continue;
        const char *word = str_slice(arena, at, strcspn(at, " \t\n;()[],="));
        if (str_among(word, "if else elif fi case") ||
            name_matches(word, "AS_IF AS_CASE AC_CHECK_* AC_SEARCH_* AC_*_IFELSE PKG_*"))
            return;
        const Strings arguments =
            str_split(arena, str_slice(arena, at, strcspn(at, ")\n")), "([], ");
        if (str_eq(word, "AC_DEFINE") && arguments.len > 1 &&
            (arguments.len == 2 || !str_eq(arguments.at[2], "0")))
            vec_push(arena, macros, arguments.at[1]);
    }
}

Strings requested_macros(const Prediction *prediction)
{
    Arena *arena = prediction->arena;
    const Strings *arguments = &prediction->tree->advice.configure_args;
    Error ignored; /* the macros then stay unknown */
    const char *text =
        arguments->len
            ? file_read_text(arena, path_join(arena, prediction->tree->source_dir, "configure.ac"),
                             &ignored)
            : NULL;
    Strings macros = {0};
    vec_each (argument, arguments) {
        const char *variable = variable_of(arena, *argument);
        for (const char *at = variable ? text : NULL; at && (at = strstr(at, variable)); at++) {
            const char *line = memrchr(text, '\n', (size_t)(at - text));
            const char *before = line ? str_slice(arena, line + 1, (size_t)(at - line - 1)) : "";
            const char *branch = after_test(arena, at + strlen(variable),
                                            !strchr(*argument, '=') || str_ends(*argument, "=yes"));
            if (branch && name_matches(before, "if?test?* AS_IF(?test?*") && !strchr(before, '$'))
                add_definitions(arena, branch, &macros);
        }
    }
    return macros;
}
