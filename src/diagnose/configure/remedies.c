/*
 * Finds the project's own options for a missing item, by the words in their names and help texts,
 * and falls back on general settings such as LDFLAGS.
 */
#include "diagnose/configure/remedies.h"

#include "base/path.h"
#include "diagnose/configure/architecture_flag.h"
#include "diagnose/configure/settings.h"
#include "diagnose/configure_args.h"

#define LIBRARY_WORDS "lib libs libdir libpath library libraries ldflags stub stubs"
#define HEADER_WORDS "inc incdir include includes includedir header headers cppflags cflags"
#define PREFIX_WORDS "dir root home path prefix toolkit install"

void remedies_add(const ConfigureStep *step, Fixes *remedies, Strings words)
{
    bool is_new = false;
    vec_each (word, &words)
        is_new |= !strings_contain(&step->arguments, *word);
    if (is_new)
        fixes_add(step->context->arena, remedies, (Fix){FIX_CONFIGURE_WITH, .words = words});
}

void remedies_add_all(const ConfigureStep *step, Fixes *remedies, Fixes more)
{
    vec_each (fix, &more)
        remedies_add(step, remedies, fix->words);
}

static void add_setting(const ConfigureStep *step, Fixes *remedies, const char *name,
                        const char *value)
{
    Arena *arena = step->context->arena;
    remedies_add(step, remedies, strings_of(arena, str_format(arena, "%s=%s", name, value)));
}

/*
 * Returns the words of the option's name other than the package's name: "libdir" for
 * --with-cuda-libdir. Returns NULL if the option is not about the missing item.
 */
static const char *role_of_option(Arena *arena, const ConfigureOption *option,
                                  const MissingItem *missing)
{
    const Strings words =
        switch_words(arena, option->name + (str_starts(option->name, "-D") ? 2 : 0));
    const Strings own = text_words(arena, path_stem(arena, missing->name));
    const bool is_in_help =
        missing->kind == ABSENT_LIBRARY
            ? strstr(option->help, str_format(arena, "lib%s", missing->name)) != NULL
            : missing->kind == ABSENT_HEADER && strstr(option->help, missing->name);
    Strings rest = {0};
    vec_each (word, &words)
        if (!strings_contain(&own, *word) && !str_eq(*word, "driver") &&
            !(missing->feature && feature_named(*word) == missing->feature))
            vec_push(arena, &rest, *word);
    if (rest.len == words.len && is_in_help && words.len > 1)
        rest = (Strings){rest.at + 1, rest.len - 1, 0};
    return rest.len < words.len ? strings_join(arena, &rest, " ") : NULL;
}

/*
 * Returns whether ROLE consists only of words from MAIN and PREFIX_WORDS, and has at least one from
 * MAIN unless that is empty.
 */
static bool role_is(Arena *arena, const char *role, const char *main)
{
    const Strings words = str_split(arena, role, " ");
    bool has_main = !*main;
    vec_each (word, &words) {
        has_main |= str_among(*word, main);
        if (!str_among(*word, main) && !str_among(*word, PREFIX_WORDS))
            return false;
    }
    return has_main;
}

static bool is_boolean(const ConfigureOption *option)
{
    return str_starts(option->name, "--enable-") ||
           (option->value && (setting_is_on(option->value) || setting_is_off(option->value) ||
                              str_eq(option->value, "auto")));
}

static void add_folder_option(const ConfigureStep *step, const ConfigureOption *option,
                              const MissingItem *missing, const LocatedFile *location,
                              Fixes *remedies)
{
    Arena *arena = step->context->arena;
    const bool is_library = missing->kind == ABSENT_LIBRARY;
    const char *flag = str_format(arena, "%s%s", is_library ? "-L" : "-I", location->dir);
    /* PKG_CHECK_MODULES creates CUDA_LIBS and CUDA_CFLAGS, which replace all that it would find. */
    if (strstr(option->help, "overriding pkg-config") ||
        (!strchr(option->help, '=') && str_starts(option->name, "--") && *option->help))
        return;
    if (strcasestr(option->name, "flags") || str_ends(option->name, "_LIBS"))
        remedies_add(step, remedies, settings_adding_item(step, option->name, flag, " "));
    else if (is_library && step->kind == CONFIGURE_CMAKE && !strstr(option->name, "DIR"))
        add_setting(step, remedies, option->name, location->file);
    else
        add_setting(step, remedies, option->name, location->dir);
}

/* Adds the project's options whose role is in MAIN. With an empty MAIN, those for a prefix. */
static void add_own_options(const ConfigureStep *step, const MissingItem *missing,
                            const LocatedFile *location, const char *main, Fixes *remedies)
{
    Arena *arena = step->context->arena;
    vec_each (option, &step->options) {
        const char *role = is_boolean(option) ? NULL : role_of_option(arena, option, missing);
        const bool is_program =
            strcasestr(option->name, "nvcc") || strstr(option->name, "COMPILER");
        const bool is_found = option->value && *option->value &&
                              !str_ends(option->value, "NOTFOUND") &&
                              step->kind == CONFIGURE_CMAKE && *main;
        if (!role || is_found || !role_is(arena, role, main) || (is_program && !*main))
            continue;
        if (*main)
            add_folder_option(step, option, missing, location, remedies);
        else if (!str_ends(option->name, "_DIR") || strstr(option->name, "ROOT"))
            add_setting(step, remedies, option->name, location->prefix);
    }
}

static void add_for_library(const ConfigureStep *step, const MissingItem *missing,
                            const LocatedFile *location, bool needs_siblings, Fixes *remedies)
{
    Arena *arena = step->context->arena;
    const Strings flags =
        settings_adding_flags(step, FLAGS_LINKER, str_format(arena, "-L%s", location->dir));
    if (needs_siblings)
        remedies_add(step, remedies, flags);
    add_own_options(step, missing, location, LIBRARY_WORDS, remedies);
    if (!is_part_of_toolkit(missing))
        add_own_options(step, missing, location, "", remedies);
    remedies_add(step, remedies, flags);
    if (step->kind == CONFIGURE_CMAKE)
        remedies_add(step, remedies,
                     settings_adding_item(step, "-DCMAKE_LIBRARY_PATH", location->dir, ";"));
}

static void add_for_program(const ConfigureStep *step, const MissingItem *missing,
                            const LocatedFile *location, Fixes *remedies)
{
    Arena *arena = step->context->arena;
    const bool is_nvcc = str_eq(missing->name, "nvcc");
    if (is_nvcc && step->kind == CONFIGURE_CMAKE && !step_option(step, "-DCUDA_TOOLKIT_ROOT_DIR"))
        add_setting(step, remedies, "-DCMAKE_CUDA_COMPILER", location->file);
    vec_each (option, &step->options) {
        const Strings words = switch_words(arena, option->name);
        if (words.len == 1 && str_eq(words.at[0], missing->name) && !is_boolean(option))
            add_setting(step, remedies, option->name, location->file);
    }
    add_own_options(step, missing, location, "", remedies);
    if (is_nvcc && step->kind == CONFIGURE_CMAKE)
        add_setting(step, remedies, "-DCUDAToolkit_ROOT", location->prefix);
    if (step->source_dir)
        remedies_add(step, remedies, settings_adding_item(step, "PATH", location->dir, ":"));
}

static void add_search_paths(const ConfigureStep *step, const LocatedFile *location,
                             Fixes *remedies)
{
    Arena *arena = step->context->arena;
    const char *modules = str_ends(location->dir, "/pkgconfig")
                              ? location->dir
                              : path_join(arena, location->prefix, "lib/pkgconfig");
    if (step->kind == CONFIGURE_CMAKE)
        remedies_add(step, remedies,
                     settings_adding_item(step, "-DCMAKE_PREFIX_PATH", location->prefix, ";"));
    else if (path_is_dir(modules))
        remedies_add(step, remedies,
                     step->kind == CONFIGURE_MESON
                         ? settings_adding_item(step, "-Dpkg_config_path", modules, ",")
                         : settings_adding_item(step, "PKG_CONFIG_PATH", modules, ":"));
}

Fixes remedies_for_missing_item(const ConfigureStep *step, const MissingItem *missing,
                                const LocatedFile *location, bool needs_siblings)
{
    Arena *arena = step->context->arena;
    Fixes remedies = {0};
    const char *named = cuda_path_in(&step->arguments);
    const Toolkit *toolkit =
        is_part_of_toolkit(missing) ? toolkit_named_in(step->context, &step->arguments) : NULL;
    /* The directory that the user gave for a toolkit may not be the one with include/ and lib/. */
    if (toolkit && path_is_dir(named) && !str_eq(path_normalize(arena, named), location->prefix))
        remedies_add(step, &remedies, settings_for_toolkit(step, toolkit));
    if (missing->kind == ABSENT_LIBRARY) {
        add_for_library(step, missing, location, needs_siblings, &remedies);
    } else if (missing->kind == ABSENT_PROGRAM) {
        add_for_program(step, missing, location, &remedies);
    } else {
        add_own_options(step, missing, location, "", &remedies);
        if (missing->kind == ABSENT_PACKAGE || step->kind == CONFIGURE_CMAKE)
            add_search_paths(step, location, &remedies);
    }
    if (missing->kind == ABSENT_HEADER) {
        add_own_options(step, missing, location, HEADER_WORDS, &remedies);
        remedies_add(step, &remedies,
                     settings_adding_flags(step, FLAGS_PREPROCESSOR,
                                           str_format(arena, "-I%s", location->dir)));
    }
    return remedies;
}

/* Returns whether WORD can be used as an argument as it is, with no placeholder such as DIR. */
static bool is_complete_argument(const ConfigureStep *step, const char *word)
{
    Arena *arena = step->context->arena;
    const char *equals = strchr(word, '='), *name = configure_option_name(arena, word);
    if (!name_matches(word,
                      "--without-?* --enable-?* --disable-?* --with-?*=* [A-Z][A-Z]*=* -D?*=*") ||
        (equals &&
         (!equals[1] ||
          name_matches(equals + 1, "[A-Z][A-Z][A-Z]* *[<[${?*]* *path/to* /path* *...* path dir"))))
        return false;
    return (!step->source_dir || !step->options.len || step_option(step, name)) &&
           !(*word == '-' && configure_option(arena, &step->arguments, name));
}

static bool takes_away_request(const ConfigureStep *step, const char *word)
{
    if (!name_matches(word, "--without-* --disable-*"))
        return false;
    const char *feature = strchr(word + 2, '-') + 1;
    return configure_request(step->context->arena, &step->arguments, feature, feature);
}

static Strings settings_for_word(const ConfigureStep *step, const char *word)
{
    static const char *const variables[] = {
        [FLAGS_LINKER] = "LDFLAGS=*", [FLAGS_LIBRARIES] = "LIBS=*",
        [FLAGS_C] = "CFLAGS=*",       [FLAGS_PREPROCESSOR] = "CPPFLAGS=*",
        [FLAGS_CXX] = "CXXFLAGS=*",   [FLAGS_FORTRAN] = "FFLAGS=* FCFLAGS=*"};
    for (size_t group = 0; group < COUNT_OF(variables); group++)
        if (name_matches(word, variables[group]))
            return settings_adding_flags(step, (FlagGroup)group, strchr(word, '=') + 1);
    return strings_of(step->context->arena, word);
}

/*
 * Handles "CUDA_ARCH is not set". It picks the oldest architecture, whose PTX also runs on later
 * GPUs.
 */
static void add_for_unset_architecture(const ConfigureStep *step, const Strings *words,
                                       const char *message, Fixes *remedies)
{
    Arena *arena = step->context->arena;
    ConfigureOptions named = {0};
    vec_each (word, words) {
        const char *name = **word == '-' || step->kind < CONFIGURE_CMAKE
                               ? configure_option_name(arena, *word)
                               : str_format(arena, "-D%s", *word);
        const ConfigureOption *known = step_option(step, name);
        if (is_architecture_option(name) && !configure_option(arena, &step->arguments, name))
            vec_push(arena, &named,
                     known && *known->help && !strstr(message, "sm_")
                         ? *known
                         : (ConfigureOption){name, step->source_dir, message, .text = ""});
    }
    const Strings accepted = named.len ? step_architectures(step) : (Strings){0};
    if (!accepted.len)
        return;
    const Strings numbers = strings_of(arena, strchr(accepted.at[0], '_') + 1);
    const char *flag = architecture_flag(arena, &named, step->source_dir, &numbers);
    if (flag)
        remedies_add(step, remedies, strings_of(arena, flag));
}

/*
 * Recognizes an option that is blamed rather than recommended, as in "no MPI library for
 * --enable-mpi" and "--enable-mpi was given, but".
 */
static bool is_named_as_cause(const Strings *words, const char *const *word)
{
    return (word > words->at && str_eq(word[-1], "for")) ||
           (word + 1 < words->at + words->len &&
            str_among(word[1], "was given specified requested requires needs but"));
}

Fixes remedies_in_message(const ConfigureStep *step, const char *message)
{
    Arena *arena = step->context->arena;
    const Strings words = str_split(arena, message, " \t\n\"'`(),;");
    Fixes remedies = {0};
    add_for_unset_architecture(step, &words, message, &remedies);
    for (int drops = 0; drops <= 1; drops++)
        vec_each (each, &words) {
            const char *word = str_slice(arena, *each, strlen(*each) - str_ends(*each, "."));
            const char *equals = strchr(word, '=');
            const bool is_drop = name_matches(word, "--without-* --disable-*") ||
                                 (equals && setting_is_off(equals + 1));
            if (is_drop == drops && is_complete_argument(step, word) &&
                !is_named_as_cause(&words, each) && !takes_away_request(step, word))
                remedies_add(step, &remedies, settings_for_word(step, word));
        }
    return remedies;
}

Fixes remedies_by_bundled_copy(const ConfigureStep *step, const Feature *feature)
{
    static const char *const values[] = {"internal", "embedded", "bundled", "builtin"};
    Arena *arena = step->context->arena;
    Fixes remedies = {0};
    vec_each (option, &step->options) {
        const char *name = str_after(option->name, "--with-");
        if (!name || feature_named(name) != feature || remedies.len)
            continue;
        const Strings words = text_words(arena, option->help);
        array_each (value, values)
            if (!remedies.len && strings_contain(&words, *value))
                add_setting(step, &remedies, option->name, *value);
    }
    return remedies;
}

Fixes remedies_that_enable(const ConfigureStep *step, const Feature *feature)
{
    Arena *arena = step->context->arena;
    const char *dir = feature_is_cuda(feature) ? cuda_path_in(&step->arguments) : NULL;
    Fixes remedies = {0};
    vec_each (option, &step->options) {
        const char *name = option->name;
        const char *argument =
            str_starts(name, "-D")
                ? str_format(arena, "%s=%s", name,
                             step->kind == CONFIGURE_CMAKE              ? "ON"
                             : str_compare(option->value, "false") == 0 ? "true"
                                                                        : "enabled")
            : dir && str_starts(name, "--with-") ? str_format(arena, "%s=%s", name, dir)
                                                 : name;
        if (!configure_option(arena, &step->arguments, name) && !strcasestr(name, "nvcc") &&
            (!option->value || is_boolean(option)) &&
            feature_request(arena, feature, &(Strings){&argument, 1, 1}))
            remedies_add(step, &remedies, strings_of(arena, argument));
    }
    return remedies;
}
