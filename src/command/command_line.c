#include "command/command_line.h"

#include "base/path.h"

#include <ctype.h>

static bool is_assignment(const char *word)
{
    const char *end = word;
    while (isalnum((unsigned char)*end) || *end == '_')
        end++;
    return end > word && *end == '=';
}

/*
 * Returns the index of a driver that the unknown program at UNKNOWN_AT runs, or 0 if there is none.
 * Projects use such scripts, as in "cuda_lt.sh x.lo nvcc -c x.cu".
 */
static size_t driver_after_launcher(const Strings *argv, size_t unknown_at)
{
    for (size_t at = unknown_at + 1; at < argv->len; at++) {
        const char *word = argv->at[at];
        if (*word == '-' && !name_matches(word, "-- --tag=* --verbose --quiet --silent --debug -v"))
            break;
        if (!is_assignment(word) && (driver_language(word) || tool_named(word) == TOOL_LIBTOOL))
            return at;
    }
    return 0;
}

/* Sets the members of LINE that describe the driver. Returns Libtool's --mode, or NULL. */
static const char *find_driver(Arena *arena, const Strings *argv, CommandLine *line)
{
    const char *mode = NULL;
    size_t at = 0;
    for (size_t behind; at + 1 < argv->len; at++) {
        const char *word = argv->at[at];
        if (at && *word == '-') {
            const bool has_value = str_among(word, "--mode --tag -n -u -o -f") &&
                                   (word[1] == '-') == (line->libtool != NULL);
            at += has_value && at + 2 < argv->len;
            if (str_starts(word, "--mode"))
                mode = has_value ? argv->at[at] : str_after(word, "--mode=");
            line->has_unknown_launcher |= !line->libtool && !str_among(word, "-- -n -p -v -o -f");
        } else if (is_assignment(word)) {
            vec_push(arena, &line->environment, word);
        } else if (tool_named(word) == TOOL_LIBTOOL) {
            line->libtool = word;
        } else if (is_launcher(word)) {
            continue;
        } else if (!tool_named(word) && (behind = driver_after_launcher(argv, at))) {
            line->has_unknown_launcher = true;
            at = behind - 1;
        } else {
            break;
        }
    }
    line->driver_at = at;
    line->tool = tool_named(argv->at[at]) == TOOL_LIBTOOL ? TOOL_UNKNOWN : tool_named(argv->at[at]);
    return mode;
}

/* Only the driver's own options decide the action, and not those that it forwards. */
static Action action_of(const CommandLine *line, const char *libtool_mode)
{
    const Tool driver = line->tool ? line->tool : TOOL_COMPILER;
    Action action = driver == TOOL_ARCHIVER ? ACTION_NONE : ACTION_LINK;
    bool has_input = line->is_incomplete, has_binary = false, stops_early = false;
    vec_each (argument, &line->arguments) {
        has_input |= argument_is_input(argument);
        has_binary |= argument->id == OPT_FILE && file_kind(argument->value) >= FILE_OBJECT;
        if (argument->tool != driver)
            continue;
        stops_early |= argument->id == OPT_QUERY || argument->id == OPT_STOP_EARLY ||
                       argument->id == OPT_DEVICE_IMAGE;
        if (argument->id == OPT_COMPILE || argument->id == OPT_DEVICE_COMPILE)
            action = ACTION_COMPILE;
        else if (argument->id == OPT_DEVICE_LINK)
            action = ACTION_DEVICE_LINK;
        else if (argument->id == OPT_ARCHIVE)
            action = ACTION_ARCHIVE;
    }
    if (stops_early || !has_input)
        return ACTION_NONE;
    if (libtool_mode)
        return str_eq(libtool_mode, "compile") ? ACTION_COMPILE
               : str_eq(libtool_mode, "link")  ? ACTION_LINK
                                               : ACTION_NONE;
    if (line->tool == TOOL_UNKNOWN)
        return (action == ACTION_COMPILE ? line->sources.len : line->output && has_binary)
                   ? action
                   : ACTION_NONE;
    return action;
}

CommandLine command_parse(Arena *arena, const Strings *argv, const char *dir)
{
    CommandLine line = {0};
    const char *libtool_mode = find_driver(arena, argv, &line);
    const ExpandedWords expanded = response_files_read(arena, argv, line.driver_at, line.tool, dir);
    line.words = expanded.words;
    line.response_files = expanded.files;
    line.is_incomplete = expanded.has_unread;
    line.is_past_limits = expanded.is_past_limits;
    line.arguments =
        arguments_read(arena, &line.words, line.driver_at, line.tool, line.libtool != NULL);
    vec_each (argument, &line.arguments) {
        if (argument->id == OPT_OUTPUT)
            line.output = argument->value;
        if (argument->is_source)
            vec_push(arena, &line.sources, argument->value);
    }
    line.action = action_of(&line, libtool_mode);
    return line;
}

const char *command_output(Arena *arena, const CommandLine *line)
{
    if (line->output)
        return line->output;
    const char *name = NULL;
    if (line->action == ACTION_COMPILE && line->sources.len)
        name = str_format(arena, "%s.%s", path_stem(arena, *vec_last(&line->sources)),
                          line->libtool ? "lo" : "o");
    else if (line->action == ACTION_DEVICE_LINK)
        name = "a_dlink.o";
    else if (line->action == ACTION_LINK)
        name = "a.out";
    const Argument *dir = command_find(line, OPT_OUTPUT_DIR);
    return name && dir ? path_join(arena, dir->value, name) : name;
}

const Argument *command_find(const CommandLine *line, OptionId id)
{
    for (size_t i = line->arguments.len; i--;)
        if (line->arguments.at[i].id == id)
            return &line->arguments.at[i];
    return NULL;
}

Strings command_values(Arena *arena, const CommandLine *line, OptionId id)
{
    Strings values = {0};
    vec_each (argument, &line->arguments)
        if (argument->id == id && argument->value)
            vec_push(arena, &values, argument->value);
    return values;
}

const ResponseFile *command_response_file(const CommandLine *line, size_t word)
{
    vec_each (file, &line->response_files)
        if (word >= file->first_word && word < file->end_word)
            return file;
    return NULL;
}
