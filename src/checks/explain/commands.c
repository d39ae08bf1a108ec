/*
 * Finds commands in a log. A command starts at the name of a compiler, linker or archiver, and
 * continues while the words look like its arguments. This works after any prefix, across wrapped
 * lines, and in a log that has lost its line breaks. The words then go to command_parse().
 */
#include "checks/explain/commands.h"

#include "base/path.h"
#include "command/link_options.h"

#include <ctype.h>

const char *input_key(Arena *arena, const char *file)
{
    const char *library = input_library(arena, file);
    return library ? str_format(arena, "-l%s", library) : path_stem(arena, file_name_in_log(file));
}

const char *source_of_nvcc_temporary(Arena *arena, const char *path)
{
    const char *base = file_name_in_log(path);
    const char *number = str_starts(base, "tmpxft_") ? strchr(base, '-') : NULL;
    const char *stem = number ? strchr(number, '_') : NULL;
    return stem ? str_format(arena, "%.*s.cu", (int)strcspn(stem + 1, "."), stem + 1) : NULL;
}

/*
 * Returns the tool that WORD names. Only well-known names count, since a log has words of every
 * kind.
 */
static Tool tool_of(Span word)
{
    enum { MAX_TAIL_LENGTH = 47 };
    char tail[MAX_TAIL_LENGTH + 1] = "";
    if (!word.start || *word.start == '-' || word.end[-1] == ':')
        return TOOL_UNKNOWN;
    const size_t length = span_length(word) < MAX_TAIL_LENGTH ? span_length(word) : MAX_TAIL_LENGTH;
    memcpy(tail, word.end - length, length);
    if (driver_language(tail))
        return tool_named(tail);
    const Tool tool = strstr(tail, "ld") || strstr(tail, "ar") ? tool_named(tail) : TOOL_UNKNOWN;
    return tool == TOOL_LINKER || tool == TOOL_ARCHIVER ? tool : TOOL_UNKNOWN;
}

bool is_compiler(Span word)
{
    const Tool tool = tool_of(word);
    return tool && tool != TOOL_ARCHIVER;
}

typedef struct {
    Span text;
    bool starts_line;
} LoggedWord;

/*
 * Returns the next word, whose text is empty at the end of the log. A flag that was wrapped at one
 * of its dashes counts as one word.
 */
static LoggedWord next_word(const char **at)
{
    LoggedWord word = {0};
    const char *start = *at;
    for (; is_blank(*start) || is_quote(*start); start++)
        word.starts_line |= *start == '\n';
    const char *end = start;
    while (*end && (!is_blank(*end) || (*end == '\n' && end[-1] == '-')))
        end++;
    *at = end;
    while (end > start && is_quote(end[-1]))
        end--;
    word.text = end > start ? (Span){start, end} : (Span){0};
    return word;
}

static const char *word_text(Arena *arena, Span word)
{
    Buffer text = {0};
    span_unwrap(arena, word, &text);
    return str_replace(arena, buffer_text(arena, &text), "\"", "");
}

static bool is_input(const char *word)
{
    return file_kind(word) != FILE_OTHER || language_of_file(word) || str_ends(word, ".co");
}

static bool is_in_message(Span word)
{
    return word.end[-1] == ':' || memmem(word.start, span_length(word), ":(", 2) ||
           span_among(word, "&& || ; |");
}

/*
 * Adds a command's arguments to ARGV, and returns where the command ends. Up to two words of prose
 * may come between arguments.
 */
static const char *read_arguments(Arena *arena, const char *at, Tool tool, Strings *argv)
{
    bool is_value = tool == TOOL_ARCHIVER; /* ar's first argument is its operation, such as "rcs" */
    for (unsigned strays = 0;;) {
        const char *before = at;
        const LoggedWord word = next_word(&at);
        if (!word.text.start || is_in_message(word.text) || (!is_value && tool_of(word.text)))
            return before;
        const char *text = word_text(arena, word.text);
        if (!is_value && *text != '-' && !is_input(text)) {
            if (word.starts_line || ++strays > 2)
                return before;
            continue;
        }
        vec_push(arena, argv, text);
        is_value = !is_value && *text == '-' && tool != TOOL_ARCHIVER &&
                   option_match(tool, text).needs_value;
        strays = 0;
    }
}

static void add_link_inputs(Arena *arena, Arena *scratch, const CommandLine *line,
                            LoggedCommand *command)
{
    const LinkOptions options = link_options_of(scratch, line);
    command->ignores_order =
        line->tool == TOOL_NVCC || options.linker == LINKER_LLD || options.linker == LINKER_MOLD;
    vec_each (input, &options.inputs) {
        command->ignores_order |= input->group || input->state.is_whole_archive;
        if (input->kind <= INPUT_SOURCE)
            vec_push(
                arena, &command->inputs,
                str_format(arena, "%s%s", input->kind == INPUT_LIBRARY ? "-l" : "", input->name));
    }
    vec_each (dir, &options.library_dirs)
        vec_push(arena, &command->library_dirs, str_copy(arena, *dir));
}

/* Parses ARGV in SCRATCH, and returns what is needed of it in ARENA. */
static LoggedCommand summary_of(Arena *arena, Arena *scratch, const Strings *argv)
{
    const CommandLine line = command_parse(scratch, argv, NULL);
    LoggedCommand command = {.action = line.action};
    if (line.action == ACTION_NONE)
        return command;
    command.driver = str_copy(arena, command_driver(&line));
    command.language = driver_language(command.driver);
    command.output = line.output ? str_copy(arena, line.output) : NULL;
    if (line.action == ACTION_LINK)
        add_link_inputs(arena, scratch, &line, &command);
    else
        vec_each (argument, &line.arguments)
            if (argument->id == OPT_FILE && is_input(argument->value))
                vec_push(arena, &command.inputs, str_copy(arena, argument->value));
    return command;
}

void commands_read(Arena *arena, const char *text, size_t base, LoggedCommands *commands)
{
    const char *at = text;
    for (LoggedWord word; (word = next_word(&at)).text.start;) {
        const Tool tool = tool_of(word.text);
        if (!tool)
            continue;
        Arena *scratch = arena_create();
        Strings argv = strings_of(scratch, word_text(scratch, word.text));
        at = read_arguments(scratch, at, tool, &argv);
        LoggedCommand command = summary_of(arena, scratch, &argv);
        command.offset = base + (size_t)(word.text.start - text);
        if (command.inputs.len)
            vec_push(arena, commands, command);
        arena_destroy(scratch);
    }
}

const char *cuda_source_in(Arena *arena, const char *text)
{
    for (const char *dot = text; (dot = strstr(dot, ".cu")); dot += strlen(".cu")) {
        if (isalnum((unsigned char)dot[strlen(".cu")]))
            continue;
        const char *start = dot;
        while (start > text && (isalnum((unsigned char)start[-1]) || strchr("_-", start[-1])))
            start--;
        return start < dot ? str_slice(arena, start, (size_t)(dot - start) + strlen(".cu"))
                           : "the .cu file";
    }
    return NULL;
}
