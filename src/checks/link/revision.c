/*
 * Collects changes against the original arguments, and applies them all at once, so that fixes do
 * not disturb each other's positions.
 */
#include "checks/link/revision.h"

#include "base/shell.h"
#include "command/edit.h"

#include <unistd.h>

static bool starts_libraries(const Argument *argument)
{
    return argument_is_library(argument) || argument->id == OPT_WHOLE_ARCHIVE ||
           argument->id == OPT_START_GROUP;
}

Revision revision_start(Arena *arena, const LinkCommand *command)
{
    const CommandLine *line = &command->line;
    const Argument *language = command_find(line, OPT_LANGUAGE);
    Revision revision = {.arena = arena,
                         .line = line,
                         .changes = arena_array(arena, ArgumentChange, line->arguments.len),
                         .driver = command_driver(line),
                         .device_link =
                             strings_from(arena, command->device_link.at, command->device_link.len),
                         .device_object = command->device_object,
                         .forces_language = language && line->tool == TOOL_COMPILER};
    vec_each (argument, &line->arguments) {
        MapEntry *entry = map_entry(arena, &revision.arguments, argument_text(arena, argument));
        entry->value = entry->value ? entry->value : argument;
        if (!revision.first_library && starts_libraries(argument))
            revision.first_library = argument;
    }
    return revision;
}

const Argument *revision_find(const Revision *revision, const char *text)
{
    return map_get(&revision->arguments, text);
}

static ArgumentChange *change_of(const Revision *revision, const Argument *argument)
{
    return &revision->changes[argument - revision->line->arguments.at];
}

bool revision_has(const Revision *revision, const char *word)
{
    const Argument *argument = revision_find(revision, word);
    return map_has(&revision->added, word) ||
           (argument && !change_of(revision, argument)->is_removed);
}

static void add_words(Revision *revision, Strings *list, const Strings *words)
{
    vec_each (word, words) {
        if (!str_starts(*word, "-L") || !revision_has(revision, *word))
            vec_push(revision->arena, list, *word);
        map_add(revision->arena, &revision->added, *word);
    }
    revision->has_changes = true;
}

void revision_append(Revision *revision, Strings words)
{
    if (revision->forces_language && **vec_last(&words) != '-')
        vec_push(revision->arena, &revision->appended, "-xnone");
    add_words(revision, &revision->appended, &words);
}

void revision_insert(Revision *revision, const Argument *next, Strings words)
{
    if (next)
        add_words(revision, &change_of(revision, next)->before, &words);
    else
        revision_append(revision, words);
}

void revision_replace(Revision *revision, const Argument *argument, Strings words)
{
    ArgumentChange *change = change_of(revision, argument);
    if (change->is_removed)
        return;
    change->is_removed = true;
    add_words(revision, &change->before, &words);
}

void revision_add_object(Revision *revision, const char *path)
{
    if (!revision_has(revision, path))
        revision_insert(revision, revision->forces_language ? NULL : revision->first_library,
                        strings_of(revision->arena, path));
}

static void push_words(const Revision *revision, Arguments *arguments, const Strings *words)
{
    vec_each (word, words)
        vec_push(revision->arena, arguments,
                 (Argument){.tool = revision->line->tool, .name = *word});
}

LinkCommand revision_finish(const Revision *revision)
{
    Arena *arena = revision->arena;
    const CommandLine *line = revision->line;
    /* If the command ends with its output, keep that last, where people look for it. */
    const Argument *last = line->arguments.len ? vec_last(&line->arguments) : NULL;
    const bool ends_in_output = last && last->id == OPT_OUTPUT && last->tool == line->tool &&
                                !command_response_file(line, last->first_word);
    Arguments arguments = {0};
    vec_each (argument, &line->arguments) {
        const ArgumentChange *change = change_of(revision, argument);
        push_words(revision, &arguments, &change->before);
        if (argument == last && ends_in_output)
            push_words(revision, &arguments, &revision->appended);
        if (!change->is_removed)
            vec_push(arena, &arguments, *argument);
    }
    if (!ends_in_output)
        push_words(revision, &arguments, &revision->appended);
    Strings argv = command_with(arena, line, &arguments);
    argv.at[line->driver_at] = revision->driver;
    return (LinkCommand){command_parse(arena, &argv, "."), revision->device_link,
                         revision->device_object};
}

const char *link_command_text(Arena *arena, const LinkCommand *command)
{
    const Strings argv = command_with(arena, &command->line, &command->line.arguments);
    const char *link = shell_join(arena, &argv);
    if (strlen(link) + argv.len * sizeof *argv.at > (size_t)sysconf(_SC_ARG_MAX))
        return NULL;
    return command->device_object
               ? str_format(arena, "%s -o %s && %s", shell_join(arena, &command->device_link),
                            shell_quote(arena, command->device_object), link)
               : link;
}
