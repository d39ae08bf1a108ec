#include "command/link_options.h"

#include "base/path.h"

typedef struct {
    Arena *arena;
    LinkOptions options;
    InputState state;
    VEC(InputState) saved;
    unsigned groups, group_depth;
    bool is_data;
    bool is_from_driver; /* the current argument was added by the driver */
} LinkReader;

static void add_input(LinkReader *reader, InputKind kind, const Argument *argument)
{
    vec_push(reader->arena, &reader->options.inputs,
             (LinkerInput){kind, argument->value, reader->state,
                           reader->group_depth ? reader->groups : 0,
                           reader->is_from_driver ? NULL : argument});
}

static bool read_input(LinkReader *reader, const Argument *argument)
{
    switch (argument->id) {
    case OPT_FILE:
        add_input(reader,
                  argument->is_source ? INPUT_SOURCE
                  : reader->is_data   ? INPUT_DATA
                                      : INPUT_FILE,
                  argument);
        return true;
    case OPT_LIBRARY:
        add_input(reader, INPUT_LIBRARY, argument);
        return true;
    case OPT_SCRIPT:
        add_input(reader, INPUT_SCRIPT, argument);
        return true;
    case OPT_JUST_SYMBOLS:
        add_input(reader, INPUT_SYMBOLS, argument);
        return true;
    default:
        return false;
    }
}

/* Updates SETTING if ID is one of a pair of options that turn it ON and OFF. */
static void toggle(bool *setting, OptionId id, OptionId on, OptionId off)
{
    if (id == on || id == off)
        *setting = id == on;
}

static void read_state(LinkReader *reader, const Argument *argument)
{
    InputState *state = &reader->state;
    const OptionId id = argument->id;
    toggle(&state->is_static, id, OPT_BSTATIC, OPT_BDYNAMIC);
    toggle(&state->is_as_needed, id, OPT_AS_NEEDED, OPT_NO_AS_NEEDED);
    toggle(&state->is_whole_archive, id, OPT_WHOLE_ARCHIVE, OPT_NO_WHOLE_ARCHIVE);
    if (id == OPT_INPUT_FORMAT)
        reader->is_data = str_eq(argument->value, "binary");
    else if (id == OPT_START_GROUP)
        reader->groups += reader->group_depth++ == 0;
    else if (id == OPT_END_GROUP && reader->group_depth)
        reader->group_depth--;
    else if (id == OPT_PUSH_STATE)
        vec_push(reader->arena, &reader->saved, *state);
    else if (id == OPT_POP_STATE && reader->saved.len)
        *state = reader->saved.at[--reader->saved.len];
}

static void read_switch(LinkOptions *options, OptionId id)
{
    toggle(&options->warns_of_unresolved, id, OPT_WARN_UNRESOLVED, OPT_ERROR_UNRESOLVED);
    options->has_no_default_dirs |= id == OPT_NO_DEFAULT_DIRS;
    options->libtool.is_static |= id == OPT_LIBTOOL_STATIC;
    if (id == OPT_SHARED || id == OPT_RELOCATABLE)
        options->kind = id == OPT_SHARED ? LINK_SHARED : LINK_RELOCATABLE;
    else if (id == OPT_ALLOW_SHLIB_UNDEFINED || id == OPT_NO_ALLOW_SHLIB_UNDEFINED)
        options->in_libraries =
            id == OPT_ALLOW_SHLIB_UNDEFINED ? UNRESOLVED_IGNORE : UNRESOLVED_REPORT;
}

static LinkerKind linker_named(const char *name)
{
    const char *base = path_base(name);
    return strstr(base, "lld")    ? LINKER_LLD
           : strstr(base, "mold") ? LINKER_MOLD
           : strstr(base, "gold") ? LINKER_GOLD
                                  : LINKER_BFD;
}

/* Returns the list to which option ID adds its value, or NULL. SEPARATORS split that value. */
static Strings *list_for(LinkOptions *options, OptionId id, const char **separators)
{
    const struct {
        OptionId id;
        Strings *list;
        const char *separators;
    } lists[] = {
        {OPT_LIBRARY_DIR, &options->library_dirs, ""},
        {OPT_RPATH, &options->run_paths, ":"},
        {OPT_RPATH_LINK, &options->link_paths, ":"},
        {OPT_UNDEFINED, &options->undefined, ""},
        {OPT_REQUIRE_DEFINED, &options->required, ""},
        {OPT_WRAP, &options->wrapped, ""},
        {OPT_DEFSYM, &options->definitions, ""},
        {OPT_VERSION_SCRIPT, &options->version_scripts, ""},
        {OPT_EXCLUDE_LIBS, &options->excluded_libraries, ",:"},
    };
    array_each (entry, lists)
        if (entry->id == id) {
            *separators = entry->separators;
            return entry->list;
        }
    return NULL;
}

static void read_value(Arena *arena, LinkOptions *options, OptionId id, const char *value)
{
    const char *separators;
    Strings *list = list_for(options, id, &separators);
    if (list) {
        const Strings items = str_split(arena, value, separators);
        strings_append(arena, list, &items);
    } else if (id == OPT_UNRESOLVED_SYMBOLS) {
        options->in_libraries = str_among(value, "ignore-all ignore-in-shared-libs")
                                    ? UNRESOLVED_IGNORE
                                    : UNRESOLVED_REPORT;
    } else if (id == OPT_USE_LINKER) {
        options->linker = linker_named(value);
    }
    const char **setting = id == OPT_EMULATION              ? &options->emulation
                           : id == OPT_ENTRY                ? &options->entry
                           : id == OPT_SYSROOT              ? &options->sysroot
                           : id == OPT_LIBTOOL_EXPORT_LIST  ? &options->libtool.export_list
                           : id == OPT_LIBTOOL_EXPORT_REGEX ? &options->libtool.export_regex
                                                            : NULL;
    if (setting)
        *setting = value;
}

static void read_argument(LinkReader *reader, const Argument *argument)
{
    if (argument->traits & TRAIT_COMPILE_ONLY || read_input(reader, argument))
        return;
    /* Before any input, the linker's own -static applies to the whole link. */
    reader->options.is_static |= argument->id == OPT_BSTATIC && !reader->options.inputs.len &&
                                 str_ends(argument->name, "-static");
    read_state(reader, argument);
    if (argument->value)
        read_value(reader->arena, &reader->options, argument->id, argument->value);
    else
        read_switch(&reader->options, argument->id);
}

typedef enum { BEFORE_FILES, AMONG_FILES, AFTER_FILES, WITH_LIBRARIES, WITH_DIRS } LinkPosition;

/* A compiler keeps the order of inputs and linker options. nvcc sorts them by kind. */
static LinkPosition position_of(const CommandLine *line, const Argument *argument)
{
    if (argument->id == OPT_LIBRARY_DIR && argument->tool != TOOL_LINKER)
        return WITH_DIRS;
    if (line->tool != TOOL_NVCC)
        return AMONG_FILES;
    return argument->is_via_host           ? BEFORE_FILES
           : argument->tool == TOOL_LINKER ? AFTER_FILES
           : argument->id == OPT_LIBRARY   ? WITH_LIBRARIES
                                           : AMONG_FILES;
}

static void read_user_arguments(LinkReader *reader, const CommandLine *line, LinkPosition first,
                                LinkPosition last)
{
    reader->is_from_driver = false;
    for (LinkPosition position = first; position <= last; position++)
        vec_each (argument, &line->arguments)
            if (position_of(line, argument) == position)
                read_argument(reader, argument);
}

static LinkReader start_reading(Arena *arena, const CommandLine *line)
{
    LinkReader reader = {.arena = arena};
    vec_reserve(arena, &reader.options.inputs, line->arguments.len);
    reader.options.is_static = reader.state.is_static = command_find(line, OPT_STATIC) != NULL;
    if (line->libtool && line->output && str_ends(line->output, ".la"))
        reader.options.kind = LINK_SHARED;
    return reader;
}

static LinkOptions finish_reading(LinkReader *reader)
{
    LinkOptions *options = &reader->options;
    vec_each (dir, &options->library_dirs) {
        const char *rest = **dir == '=' ? *dir + 1 : str_after(*dir, "$SYSROOT");
        if (rest)
            *dir =
                str_format(reader->arena, "%s%s", options->sysroot ? options->sysroot : "", rest);
    }
    return *options;
}

LinkOptions link_options_of(Arena *arena, const CommandLine *line)
{
    LinkReader reader = start_reading(arena, line);
    if (line->tool == TOOL_LINKER)
        reader.options.linker = linker_named(command_driver(line));
    read_user_arguments(&reader, line, WITH_DIRS, WITH_DIRS);
    read_user_arguments(&reader, line, BEFORE_FILES, WITH_LIBRARIES);
    return finish_reading(&reader);
}

LinkOptions link_options_within(Arena *arena, const CommandLine *line, const CommandLine *linker)
{
    LinkReader reader = start_reading(arena, line);
    reader.options.linker = linker_named(command_driver(linker));
    vec_each (argument, &linker->arguments) {
        reader.is_from_driver = true;
        if (argument->id == OPT_LIBRARY_DIR && str_eq(argument->value, PLACEHOLDER_DIR))
            read_user_arguments(&reader, line, WITH_DIRS, WITH_DIRS);
        else if (argument->id == OPT_FILE && str_eq(argument->value, PLACEHOLDER_INPUT))
            read_user_arguments(&reader, line, BEFORE_FILES, WITH_LIBRARIES);
        else
            read_argument(&reader, argument);
    }
    return finish_reading(&reader);
}
