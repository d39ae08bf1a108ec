/*
 * Libtool leaves objects in place and moves all libraries after them. A library that is named more
 * than once keeps its last position. Linker options precede the libraries in a program's link and
 * follow them in a library's, so options such as -Wl,--whole-archive rarely apply to the inputs
 * that they were written next to.
 */
#include "resolve/linker/libtool.h"

#include "base/path.h"
#include "base/shell.h"
#include "binary/lafile.h"
#include "resolve/linker/search.h"

typedef struct {
    Argument argument;
    const char *origin;
} TracedArgument;

typedef struct {
    Linker *linker;
    Arena *arena;
    const char *dir;
    LinkOptions options;
    bool passes_on_libraries; /* also link the dependency_libs of shared libraries */
    Strings dirs;
    Map seen;
    VEC(TracedArgument) libraries; /* in reverse order */
} LibtoolExpander;

/* Returns the value of the variable NAME in the libtool script at PATH. The result is cached. */
static const char *script_setting(Linker *linker, const char *path, const char *name)
{
    const char *key = str_format(linker->arena, "%s %s", name, path);
    if (!map_has(&linker->settings, key)) {
        Arena *scratch = arena_create();
        Error ignored; /* the real Libtool reports an unreadable script */
        const char *script = file_read_text(scratch, path, &ignored);
        map_put(linker->arena, &linker->settings, key,
                str_copy(linker->arena, libtool_setting(scratch, script ? script : "", name)));
        arena_destroy(scratch);
    }
    return map_get(&linker->settings, key);
}

static void add(LibtoolExpander *expander, OptionId id, const char *value, const char *origin)
{
    const bool is_linkers = id != OPT_FILE && id != OPT_LIBRARY && id != OPT_LIBRARY_DIR;
    const Argument argument = {.id = id,
                               .tool = is_linkers ? TOOL_LINKER : TOOL_COMPILER,
                               .name = id == OPT_LIBRARY ? "-l" : "",
                               .value = value};
    vec_push(expander->arena, &expander->libraries, (TracedArgument){argument, origin});
}

/* Returns the .la file that Libtool uses for -lNAME, or NULL if it passes -lNAME to the linker. */
static const char *find_la_file(LibtoolExpander *expander, const char *name)
{
    Strings files = strings_of(expander->arena, str_format(expander->arena, "lib%s.la", name));
    const Strings others = library_file_names(expander->arena, name, FORMAT_ELF, false);
    strings_append(expander->arena, &files, &others);
    vec_each (dir, &expander->dirs) {
        vec_each (file, &files) {
            const char *path = path_join(expander->arena, *dir, *file);
            if (linker_file(expander->linker, path))
                return file == files.at ? path : NULL;
        }
    }
    return NULL;
}

static void add_word(LibtoolExpander *expander, const char *word, const char *origin);

static void add_dependencies(LibtoolExpander *expander, const char *text, const char *origin)
{
    const Strings words =
        shell_split(expander->arena, libtool_setting(expander->arena, text, "dependency_libs"));
    vec_each (word, &words)
        if (str_starts(*word, "-L"))
            strings_add_once(expander->arena, &expander->dirs, *word + 2);
    for (size_t i = words.len; i-- > 0;)
        add_word(expander, words.at[i], origin);
}

static void add_la_file(LibtoolExpander *expander, const char *path, const char *text,
                        const char *origin)
{
    Arena *arena = expander->arena;
    const LinkOptions *options = &expander->options;
    const bool is_installed = !str_eq(libtool_setting(arena, text, "installed"), "no");
    const char *dir =
        linker_path(expander->linker, expander->dir,
                    path_join(arena, path_dir(arena, path), is_installed ? "." : ".libs"));
    const Strings shared = str_split(arena, libtool_setting(arena, text, "library_names"), " ");
    const char *archive = libtool_setting(arena, text, "old_library");
    const bool is_static =
        !shared.len ||
        (*archive && (options->is_static || (options->libtool.is_static && !is_installed)));
    const bool is_whole =
        is_static && options->kind == LINK_SHARED && !*libtool_setting(arena, text, "libdir");
    if (is_static || expander->passes_on_libraries)
        add_dependencies(expander, text, origin);
    if (is_whole)
        add(expander, OPT_NO_WHOLE_ARCHIVE, NULL, origin);
    add(expander, OPT_FILE, path_join(arena, dir, is_static ? archive : *vec_last(&shared)),
        origin);
    if (is_whole)
        add(expander, OPT_WHOLE_ARCHIVE, NULL, origin);
    if (!is_static)
        add(expander, OPT_RPATH, dir, origin);
}

static void add_word(LibtoolExpander *expander, const char *word, const char *origin)
{
    const char *name = word[0] == '-' && word[1] == 'l' ? word + 2 : NULL;
    const char *path = name ? find_la_file(expander, name) : str_ends(word, ".la") ? word : NULL;
    const char *key = path ? linker_path(expander->linker, expander->dir, path) : word;
    if (!map_add(expander->arena, &expander->seen, key))
        return;
    const char *text = path ? linker_read_text(expander->linker, expander->dir, path) : NULL;
    if (text)
        add_la_file(expander, path, text, origin);
    else if (name)
        add(expander, OPT_LIBRARY, name, origin);
    else if (str_starts(word, "-L") || str_starts(word, "-R"))
        add(expander, word[1] == 'L' ? OPT_LIBRARY_DIR : OPT_RPATH, word + 2, origin);
    else if (*word != '-')
        add(expander, OPT_FILE, word, origin);
}

static bool is_moved(const Argument *argument)
{
    return argument->tool != TOOL_LINKER && argument_is_input(argument) &&
           (argument->id == OPT_LIBRARY || name_matches(argument->value, "*.la *.a"));
}

/* When it links a library, Libtool drops the arguments that it does not recognize. */
static bool is_dropped(const LibtoolExpander *expander, const Argument *argument)
{
    if (expander->options.kind != LINK_SHARED || argument->tool == TOOL_LINKER ||
        argument->tool == TOOL_LIBTOOL)
        return false;
    if (argument->id == OPT_FILE)
        return !argument->is_source && file_kind(argument->value) == FILE_OTHER;
    return str_starts(argument->name, "--") &&
           !name_matches(argument->name, "--coverage --sysroot*");
}

static Argument with_real_object(LibtoolExpander *expander, Argument argument)
{
    Arena *arena = expander->arena;
    const char *text = argument.id == OPT_FILE && str_ends(argument.value, ".lo")
                           ? linker_read_text(expander->linker, expander->dir, argument.value)
                           : NULL;
    if (text) {
        const char *object = libtool_setting(arena, text, "pic_object");
        argument.value = path_join(
            arena, path_dir(arena, argument.value),
            str_eq(object, "none") ? libtool_setting(arena, text, "non_pic_object") : object);
    }
    return argument;
}

static void keep(Arena *arena, LibtoolLink *link, Argument argument, const char *origin)
{
    vec_push(arena, &link->line.arguments, argument);
    vec_push(arena, &link->origins, origin);
}

/* Returns whether ARGUMENT moves behind the libraries. Debian's Libtool keeps --as-needed first. */
static bool follows_libraries(const LibtoolExpander *expander, const Argument *argument)
{
    return expander->options.kind == LINK_SHARED && argument->tool == TOOL_LINKER &&
           argument->id != OPT_AS_NEEDED && argument->id != OPT_NO_AS_NEEDED;
}

LibtoolLink libtool_expand(Linker *linker, const CommandLine *line, const char *dir)
{
    Arena *arena = linker->arena;
    const char *script = strchr(line->libtool, '/') ? linker_path(linker, dir, line->libtool)
                                                    : path_find_program(arena, line->libtool);
    LibtoolExpander expander = {
        linker, arena, dir, link_options_of(arena, line),
        .passes_on_libraries =
            !script || !str_eq(script_setting(linker, script, "link_all_deplibs"), "no")};
    vec_each (each, &expander.options.library_dirs)
        vec_push(arena, &expander.dirs, linker_path(linker, dir, *each));
    for (size_t i = line->arguments.len; i-- > 0;) {
        if (!is_moved(&line->arguments.at[i]))
            continue;
        const char *word = argument_text(arena, &line->arguments.at[i]);
        add_word(&expander, word, word);
    }
    LibtoolLink link = {.line = *line};
    link.line.arguments = (Arguments){0};
    vec_each (argument, &line->arguments)
        if (!is_moved(argument) && !follows_libraries(&expander, argument) &&
            !is_dropped(&expander, argument))
            keep(arena, &link, with_real_object(&expander, *argument), NULL);
    for (size_t i = expander.libraries.len; i-- > 0;)
        keep(arena, &link, expander.libraries.at[i].argument, expander.libraries.at[i].origin);
    vec_each (argument, &line->arguments)
        if (follows_libraries(&expander, argument))
            keep(arena, &link, *argument, NULL);
    return link;
}
