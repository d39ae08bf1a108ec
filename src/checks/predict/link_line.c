#include "checks/predict/link_line.h"

#include "base/path.h"
#include "base/process.h"
#include "base/shell.h"
#include "diagnose/libraries.h"
#include "source/sources.h"

#define INPUT_FILES "*.o *.lo *.obj *.a *.la *.so *.so.[0-9]*"
#define IGNORED_WITH_ARGUMENT                                                                      \
    "-o -version-info -version-number -release -dlopen -dlpreopen -bindir -shrext -weak -soname "  \
    "-h -plugin -dynamic-linker -m -u -e -I -isystem -include -MT -MF -x -gencode -arch -code"
#define DRIVER_OPTIONS                                                                             \
    "-f*openmp* -qopenmp -fopenacc -pthread -fsanitize=* -m32 -m64 --sysroot=* --target=* "        \
    "-stdlib=* --coverage -fprofile-* -pg -nostdlib -nodefaultlibs -cudart=* --cudart=* -ccbin=* " \
    "-cuda -acc"

typedef struct {
    Arena *arena;
    LinkLine *line;
    const char *dir;
    Strings words;
    size_t next;
    bool is_whole, is_static;
} Parser;

static const char *absolute(const Parser *parser, const char *path)
{
    return *path == '$'
               ? path /* $ORIGIN */
               : path_normalize(parser->arena, path_join(parser->arena, parser->dir, path));
}

/* The value of OPTION, whether it is written OPTION=VALUE or as two words; or NULL. */
static const char *value_of(Parser *parser, const char *word, const char *option)
{
    const char *rest = str_after(word, option);
    if (rest && !*rest && parser->next < parser->words.len)
        return parser->words.at[parser->next++];
    if (rest && *rest == '=')
        return rest + 1;
    return rest && *rest && strlen(option) == 2 ? rest : NULL; /* as in -lNAME */
}

static void add_dirs(const Parser *parser, Strings *dirs, const char *list)
{
    const Strings named = str_split(parser->arena, list, ":");
    vec_each (dir, &named)
        strings_add_once(parser->arena, dirs, absolute(parser, *dir));
}

static void add_input(const Parser *parser, const char *path, const char *name)
{
    vec_push(parser->arena, &parser->line->inputs,
             (LinkInput){path ? absolute(parser, path) : NULL, name, parser->is_whole,
                         parser->is_static});
}

static void read_switch(Parser *parser, const char *word)
{
    LinkLine *line = parser->line;
    line->is_shared |= str_eq(word, "-shared");
    line->is_module |= str_eq(word, "-module");
    line->is_static |= str_among(word, "-static -all-static -static-libtool-libs");
    line->exports_symbols |= str_among(word, "-export-dynamic -rdynamic -E");
    line->forbids_undefined |= str_among(word, "-linker-no-undefined -zdefs");
    line->allows_undefined |=
        name_matches(word, "-allow-shlib-undefined -unresolved-symbols=ignore*");
    line->binds_now |= str_eq(word, "-znow");
    line->drops_unused |= str_eq(word, "-gc-sections");
    line->allows_duplicates |= str_among(word, "-allow-multiple-definition -zmuldefs");
    if (str_ends(word, "-whole-archive"))
        parser->is_whole = str_eq(word, "-whole-archive");
    if (str_among(word, "-Bstatic -Bdynamic"))
        parser->is_static = str_eq(word, "-Bstatic");
}

static void read_option(Parser *parser, const char *word)
{
    Arena *arena = parser->arena;
    LinkLine *line = parser->line;
    const char *value;
    if (str_among(word, IGNORED_WITH_ARGUMENT))
        parser->next++;
    else if ((value = value_of(parser, word, "-linker-rpath-link")))
        add_dirs(parser, &line->link_paths, value);
    else if ((value = value_of(parser, word, "-linker-rpath")) ||
             (value = value_of(parser, word, "-R")))
        add_dirs(parser, &line->run_paths, value);
    else if ((value = value_of(parser, word, "-rpath")))
        line->install_dir = value;
    else if ((value = value_of(parser, word, "-export-symbols-regex")))
        line->export_regex = value;
    else if ((value = value_of(parser, word, "-export-symbols")))
        line->export_list = absolute(parser, value);
    else if ((value = value_of(parser, word, "-version-script")))
        line->version_script = absolute(parser, value);
    else if ((value = value_of(parser, word, "-defsym")))
        vec_push(arena, &line->defined, str_slice(arena, value, strcspn(value, "=")));
    else if ((value = value_of(parser, word, "-wrap")))
        vec_push(arena, &line->defined, str_format(arena, "__real_%s", value));
    else if ((value = value_of(parser, word, "-z")))
        read_switch(parser, str_format(arena, "-z%s", value));
    else if ((value = value_of(parser, word, "-L")))
        add_dirs(parser, &line->dirs, value);
    else if (!str_starts(word, "-linker-") && !str_eq(word, "-lineinfo") &&
             (value = value_of(parser, word, "-l")))
        add_input(parser, NULL, value);
    else
        read_switch(parser, word);
}

/*
 * One flat list, with one dash to each option. Libtool has an -rpath and a -no-undefined that mean
 * something else than the linker's, so those of the linker become -linker-rpath and so on.
 */
static Strings flatten(Arena *arena, const Strings *words)
{
    Strings flat = {0};
    for (size_t i = 0; i < words->len; i++) {
        const char *word = words->at[i], *passed = str_after(word, "-Wl,");
        if (!passed)
            passed = str_after(word, "-Xlinker=");
        if (str_eq(word, "-Xlinker") && i + 1 < words->len)
            passed = words->at[++i];
        const Strings parts = passed ? str_split(arena, passed, ",") : strings_of(arena, word);
        vec_each (part, &parts) {
            const char *option = *part + str_starts(*part, "--");
            const bool is_ambiguous = passed && name_matches(option, "-rpath* -no-undefined");
            vec_push(arena, &flat, is_ambiguous ? str_format(arena, "-linker%s", option) : option);
        }
    }
    return flat;
}

void link_line_add(Arena *arena, LinkLine *line, const char *dir, const Strings *words)
{
    Parser parser = {.arena = arena, .line = line, .dir = dir, .words = flatten(arena, words)};
    while (parser.next < parser.words.len) {
        const char *word = parser.words.at[parser.next++];
        if (*word == '-')
            read_option(&parser, word);
        else if (name_matches(word, INPUT_FILES))
            add_input(&parser, word, NULL);
    }
}

/* Only a shell can tell what `pkg-config --libs x` comes to. Macros mean nothing to a link. */
static Strings evaluated(const Context *context, const Link *link)
{
    Arena *arena = context->arena;
    Strings words = {0};
    vec_each (word, &link->command) {
        if (str_starts(word->text, "-D") || str_starts(word->text, "-I"))
            continue;
        const Process shell = {.argv =
                                   strings_of(arena, "/bin/sh", "-c",
                                              str_format(arena, "printf '%%s\\n' %s", word->raw)),
                               .dir = link->dir};
        Outcome outcome;
        Error error;
        const Strings values =
            word->has_substitution && process_run(context, arena, &shell, &outcome, &error)
                ? str_split(arena, outcome.out, "\n")
                : strings_of(arena, word->text);
        strings_append(arena, &words, &values);
    }
    return words;
}

/* A compiler may stand behind a launcher. An archiver is followed by its letters and its output. */
static bool is_part_of_driver(const Link *link, const char *word, size_t position)
{
    if (link->is_archiver)
        return position < 3;
    return !position || str_eq(word, "--") ||
           (*word != '-' && !name_matches(word, INPUT_FILES) && !is_compilable(word));
}

LinkLine link_line_of(const Context *context, const Link *link)
{
    Arena *arena = context->arena;
    LinkLine line = {0};
    Strings words = evaluated(context, link);
    while (words.len && is_part_of_driver(link, words.at[0], line.driver.len)) {
        vec_push(arena, &line.driver, *words.at++);
        words.len--;
    }
    for (size_t i = 0; i < words.len; i++) {
        if (name_matches(words.at[i], DRIVER_OPTIONS))
            strings_add_once(arena, &line.driver, words.at[i]);
        else if (str_among(words.at[i], "-cudart --cudart -ccbin") && i + 1 < words.len)
            vec_push(arena, &line.driver, str_format(arena, "%s=%s", words.at[i], words.at[i + 1]));
    }
    link_line_add(arena, &line, link->dir, &words);
    return line;
}

/* Both print the commands that they would run, the link last. nvcc's is that of another driver. */
static const char *last_command(const Context *context, const Strings *driver, const char *dir,
                                bool is_nvcc, Error *error)
{
    Arena *arena = context->arena;
    Process process = {.argv = strings_from(arena, driver->at, driver->len), .dir = dir};
    const Strings question =
        is_nvcc ? strings_of(arena, "--dryrun", "none.o") : strings_of(arena, "-###", "/dev/null");
    strings_append(arena, &process.argv, &question);
    Outcome outcome;
    if (!process_run(context, arena, &process, &outcome, error))
        return NULL;
    const Strings lines = str_split(arena, outcome.err, "\n");
    for (size_t i = lines.len; i-- > 0 && outcome.status == 0;)
        if (strstr(lines.at[i], " -l") || strstr(lines.at[i], " \"-l"))
            return is_nvcc && str_starts(lines.at[i], "#$") ? lines.at[i] + 2 : lines.at[i];
    error_set(error, "%s does not say how it links: %s", driver->at[0],
              outcome_reason(arena, &outcome));
    return NULL;
}

bool link_line_of_driver(const Context *context, const Strings *driver, const char *dir,
                         LinkLine *implied, Error *error)
{
    Arena *arena = context->arena;
    const bool is_nvcc = str_eq(path_base(driver->at[0]), "nvcc");
    const char *command = last_command(context, driver, dir, is_nvcc, error);
    if (!command)
        return false;
    const Strings words = shell_split(arena, command);
    Strings wanted = {0};
    vec_each (word, &words)
        if (name_matches(*word, "-[lL]?* /*.a /*/crt*.o /*/Scrt*.o /*.so") &&
            !str_eq(word[word != words.at ? -1 : 0], "-plugin"))
            vec_push(arena, &wanted, *word);
    link_line_add(arena, implied, dir, &wanted);
    const Strings host = strings_of(arena, words.at[0]);
    return !is_nvcc || link_line_of_driver(context, &host, dir, implied, error);
}
