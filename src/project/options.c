/*
 * Lists the options of each kind of configure step. A generated Autoconf script lists its own. If
 * there is no script yet, the m4 files are scanned for AC_ARG_WITH, AC_ARG_ENABLE and AC_ARG_VAR,
 * and for macros that wrap them. The options of a hand-written script come from its --help, CMake's
 * from its cache, and Meson's from its options file.
 */
#include "project/options.h"

#include "base/file.h"
#include "base/path.h"
#include "base/walk.h"
#include "project/cmake/cache.h"
#include "project/dir.h"
#include "project/meson/syntax.h"

#include <ctype.h>

#define WORD_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"

enum { MAX_MACRO_DEPTH = 8, MAX_HELP_LENGTH = 2000 };

typedef struct {
    const char *caller;   /* the macro whose definition contains the call, or NULL */
    const char *argument; /* the first argument, unquoted; "" if there is none */
    const char *text, *at;
} M4Call;

typedef VEC(M4Call) M4Calls;

/* Reads the options of one Autoconf package. */
typedef struct {
    Arena *arena;
    ConfigureOptions *options;
    const char *package;
    Map calls; /* by the macro's name, to M4Calls */
} ConfigureOptionReader;

const char *configure_option_name(Arena *arena, const char *argument)
{
    const char *name = str_slice(arena, argument, strcspn(argument, "="));
    if (!str_starts(name, "--"))
        return str_slice(arena, name, str_starts(name, "-D") ? strcspn(name, ":") : strlen(name));
    name = str_replace(arena, name, "_", "-");
    return str_replace(arena, str_replace(arena, name, "--disable-", "--enable-"), "--without-",
                       "--with-");
}

static bool is_spelled_as_one_of(const char *value, const char *words)
{
    char lower[sizeof "disabled"] = "";
    for (size_t i = 0; strlen(value) < sizeof lower && value[i]; i++)
        lower[i] = (char)tolower((unsigned char)value[i]);
    return *lower && str_among(lower, words);
}

bool setting_is_on(const char *value)
{
    return is_spelled_as_one_of(value, "yes y on true 1 enabled");
}

bool setting_is_off(const char *value)
{
    return is_spelled_as_one_of(value, "no n off false 0 disabled");
}

static void add_option(const ConfigureOptionReader *reader, const char *name, const char *help,
                       const char *text)
{
    vec_push(reader->arena, reader->options,
             (ConfigureOption){configure_option_name(reader->arena, name), reader->package, help,
                               .text = text});
}

/* Returns the entry for the option NAME in the script's help text, or "". */
static const char *help_in_script(Arena *arena, const char *script, const char *name)
{
    const char *lead = str_format(arena, "\n  %s", name), *start = script;
    while ((start = strstr(start, lead)) && !strchr(" =[(\n", start[strlen(lead)]))
        start++;
    const char *end = start ? strchr(start + 1, '\n') : NULL;
    while (end && end - start < MAX_HELP_LENGTH &&
           (str_starts(end, "\n   ") || str_starts(end, "\n\n")))
        end = strchr(end + 1, '\n');
    return end ? str_slice(arena, start, (size_t)(end - start)) : "";
}

static Strings list_in_script(Arena *arena, const char *script, const char *lead)
{
    const char *start = strstr(script, lead);
    start = start ? start + strlen(lead) : "";
    return str_split(arena, str_slice(arena, start, strcspn(start, "'")), "\n");
}

/* Reads the options of a configure script. Returns false if Autoconf did not generate it. */
static bool read_script(const ConfigureOptionReader *reader, const char *script)
{
    Arena *arena = reader->arena;
    const Strings options = list_in_script(arena, script, "\nac_user_opts='");
    const Strings variables = list_in_script(arena, script, " ac_precious_vars='");
    const char *start = strstr(script, "\nOptional ");
    const char *end = start ? strstr(start, "\nReport bugs to ") : NULL;
    const char *help = end ? str_slice(arena, start, (size_t)(end - start)) : "";
    vec_each (option, &options) {
        const char *name = configure_option_name(arena, str_format(arena, "--%s", *option));
        add_option(reader, name, help_in_script(arena, help, name), script);
    }
    vec_each (variable, &variables)
        add_option(reader, *variable, help_in_script(arena, help, *variable), script);
    return options.len > 0;
}

/*
 * Returns the end of the argument list that opens at AT. Parentheses inside m4 quotes do not count.
 */
static const char *end_of_arguments(const char *at)
{
    for (int quotes = 0, depth = 0; *at; at++) {
        quotes += (*at == '[') - (*at == ']');
        if (quotes <= 0 && (depth += (*at == '(') - (*at == ')')) == 0)
            break;
    }
    return at;
}

/* Records the macro calls in the m4 TEXT, each with the AC_DEFUN that contains it. */
static void read_calls(ConfigureOptionReader *reader, const char *text)
{
    Arena *arena = reader->arena;
    const char *caller = NULL, *caller_end = text;
    for (const char *at = text; *at;) {
        const size_t length = strspn(at, WORD_LETTERS);
        if (str_starts(at, "dnl ") ||
            (*at == '#' && (at == text || isspace((unsigned char)at[-1])))) {
            at = strchrnul(at, '\n');
            continue;
        }
        if (isupper((unsigned char)*at) || (*at == '_' && length > 1)) {
            const char *name = str_slice(arena, at, length), *open = at + length;
            const char *first = *open == '(' ? open + 1 + strspn(open + 1, "[ \t\n") : "";
            const char *argument = str_slice(arena, first, strcspn(first, "],) \n"));
            if (str_among(name, "AC_DEFUN AC_DEFUN_ONCE") && *argument) {
                caller = argument;
                caller_end = end_of_arguments(open);
                at = first + strlen(argument);
                continue;
            }
            M4Calls *calls = map_obtain(arena, &reader->calls, name, M4Calls);
            vec_push(arena, calls, (M4Call){at < caller_end ? caller : NULL, argument, text, open});
        }
        at += length ? length : 1;
    }
}

/*
 * Whether MACRO may be expanded. The components of Open MPI and MPICH are configured by macros
 * whose names are composed at expansion time, so no call of them appears in the text.
 */
static bool may_be_called(const ConfigureOptionReader *reader, const char *macro)
{
    return !macro || map_has(&reader->calls, macro) || str_starts(macro, "MCA_") ||
           str_starts(macro, "PAC_SUBCFG_");
}

/*
 * Adds an option for each call of MACRO. PATTERN is the option's name, in which $1 stands for the
 * call's first argument. If that argument is the caller's own $1, this recurses to the caller.
 * DECLARATION is the innermost call, or NULL at the start.
 */
static void add_declared(const ConfigureOptionReader *reader, const char *macro,
                         const char *pattern, const M4Call *declaration, int depth)
{
    Arena *arena = reader->arena;
    const M4Calls *calls = depth < MAX_MACRO_DEPTH ? map_get(&reader->calls, macro) : NULL;
    for (size_t i = 0; calls && i < calls->len; i++) {
        const M4Call *call = &calls->at[i], *origin = declaration ? declaration : call;
        const char *name = str_replace(arena, pattern, "$1", call->argument);
        if (!*call->argument || !may_be_called(reader, call->caller))
            continue;
        if (!strchr(name, '$'))
            add_option(
                reader, name,
                str_slice(arena, origin->at, (size_t)(end_of_arguments(origin->at) - origin->at)),
                origin->text);
        else if (call->caller && strstr(name, "$1") && !str_eq(call->caller, macro))
            add_declared(reader, call->caller, name, origin, depth + 1);
    }
}

static void read_package(ConfigureOptionReader *reader, const Strings *macro_files)
{
    Arena *arena = reader->arena;
    Error ignored; /* options that cannot be read are never advised */
    const char *script = dir_read_file(arena, reader->package, "configure");
    if (script && read_script(reader, script))
        return;
    vec_each (path, macro_files) {
        const char *text = file_read_text(arena, *path, &ignored);
        if (text)
            read_calls(reader, text);
    }
    add_declared(reader, "AC_ARG_WITH", "--with-$1", NULL, 0);
    add_declared(reader, "AC_ARG_ENABLE", "--enable-$1", NULL, 0);
    add_declared(reader, "AC_ARG_VAR", "$1", NULL, 0);
}

ConfigureOptions configure_options_read(Arena *arena, const char *top)
{
    const Strings files = walk_find(arena, top, "*.m4 configure.ac configure.in");
    Map packages = {0}; /* from each directory to its macro files */
    map_obtain(arena, &packages, top, Strings);
    vec_each (path, &files) {
        const char *dir = path_dir(arena, *path);
        while (!str_eq(dir, top) && !dir_has_file(arena, dir, "configure.ac configure.in"))
            dir = path_dir(arena, dir);
        Strings *own = map_obtain(arena, &packages, dir, Strings);
        vec_push(arena, own, *path);
    }
    ConfigureOptions options = {0};
    vec_each (package, &packages.entries)
        read_package(&(ConfigureOptionReader){arena, &options, .package = package->key},
                     package->value);
    return options;
}

/* An option or variable starts a line, and its help continues up to the next one. */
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

/* Returns VALUE as -D takes it, with commas between the items of a list. */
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
    const char *text = dir_read_file(arena, top, "meson.options");
    text = text ? text : dir_read_file(arena, top, "meson_options.txt");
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

const ConfigureOption *configure_options_find(Arena *arena, const ConfigureOptions *options,
                                              const char *argument, const char *path)
{
    const char *name = configure_option_name(arena, argument);
    vec_each (option, options)
        if (str_eq(option->name, name) && path_within(path, option->package))
            return option;
    return NULL;
}
