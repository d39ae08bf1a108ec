/*
 * Connects the logged commands through their inputs and outputs, to learn which sources went into a
 * link.
 */
#include "checks/explain/logged_build.h"

enum { MAX_ARCHIVE_DEPTH = 3 };

static void note_producer(Arena *arena, Map *producers, LoggedCommand *command)
{
    if (command->output && (command->action != ACTION_COMPILE || command->inputs.len == 1)) {
        if (command->action != ACTION_LINK || input_library(arena, command->output))
            map_put(arena, producers, input_key(arena, command->output), command);
        return;
    }
    vec_each (input, &command->inputs) { /* "cc -c a.c b.c" is two compiles */
        if (command->action != ACTION_COMPILE || !language_of_file(*input))
            continue;
        LoggedCommand *one = arena_new(arena, LoggedCommand);
        *one = *command;
        one->inputs = strings_of(arena, *input);
        map_put(arena, producers, input_key(arena, *input), one);
    }
}

LoggedBuild logged_build_of(Arena *arena, const Log *log)
{
    LoggedBuild build = {0};
    Map used = {0};
    vec_each (command, &log->commands) {
        note_producer(arena, &build.producers, command);
        vec_each (input, &command->inputs)
            if (command->action == ACTION_LINK || command->action == ACTION_ARCHIVE)
                map_add(arena, &used, input_key(arena, *input));
    }
    vec_each (entry, &build.producers.entries) {
        const LoggedCommand *producer = entry->value;
        if (producer->action == ACTION_COMPILE && !map_has(&used, entry->key) &&
            language_of_file(producer->inputs.at[0]))
            vec_push(arena, &build.left_out, producer->inputs.at[0]);
    }
    return build;
}

static void add_sources(Arena *arena, const LoggedBuild *build, const LoggedCommand *command,
                        int depth, Map *seen, Strings *sources)
{
    vec_each (input, &command->inputs) {
        const char *key = input_key(arena, *input);
        const LoggedCommand *producer = map_get(&build->producers, key);
        if (file_kind(*input) == FILE_SOURCE || (!producer && language_of_file(*input)))
            vec_push(arena, sources, *input);
        else if (producer && depth < MAX_ARCHIVE_DEPTH && map_add(arena, seen, key))
            add_sources(arena, build, producer, depth + 1, seen, sources);
    }
}

LoggedLink logged_link_of(Arena *arena, const Log *log, const LoggedBuild *build,
                          const LoggedCommand *command)
{
    LoggedLink link = {.command_count = log->commands.len,
                       .cuda_source = log->cuda_source,
                       .loaded = log->loaded,
                       .has_conda_linker = log->has_conda_linker,
                       .has_msvc_objects =
                           diagnostics_find(&log->diagnostics, DIAGNOSTIC_FOREIGN) != NULL,
                       .has_local_stubs = log->has_local_stubs ||
                                          diagnostics_find(&log->diagnostics, DIAGNOSTIC_HIDDEN),
                       .configuration = log->no_build_is_advice ? NULL : &log->configuration};
    if (!command) {
        vec_each (other, &log->commands)
            vec_each (input, &other->inputs)
                if (language_of_file(*input))
                    vec_push(arena, &link.sources, *input);
        return link;
    }
    link.has_command = true;
    link.inputs = command->inputs;
    link.ignores_order = command->ignores_order;
    link.left_out = build->left_out;
    add_sources(arena, build, command, 0, &(Map){0}, &link.sources);
    vec_each (input, &command->inputs) {
        link.has_msvc_objects |= str_ends(*input, ".lib") && command->language != LANGUAGE_CUDA;
        if (file_kind(*input) == FILE_OBJECT &&
            !map_has(&build->producers, input_key(arena, *input)))
            vec_push(arena, &link.prebuilt, *input);
    }
    return link;
}

Strings linked_libraries(Arena *arena, const LoggedCommand *command)
{
    Strings names = {0};
    if (!command)
        return names;
    vec_each (input, &command->inputs)
        if (input_library(arena, *input))
            vec_push(arena, &names, input_library(arena, *input));
    const char *driver = file_name_in_log(command->driver);
    if (command->language == LANGUAGE_CUDA)
        vec_push(arena, &names, "cudart");
    if (command->language == LANGUAGE_CUDA || name_matches(driver, "[gc]++* *-[gc]++*"))
        vec_push(arena, &names, "stdc++");
    if (str_starts(driver, "mpi"))
        vec_push(arena, &names, "mpi");
    return names;
}

/*
 * Returns the file to name in a finding. The object is preferred to a header, and the .cu file to a
 * source that nvcc generated.
 */
static const char *file_to_show(Arena *arena, const Diagnostic *diagnostic)
{
    const char *file = diagnostic->file, *object = diagnostic->object;
    const char *source = source_of_nvcc_temporary(arena, file);
    if (source && !(object && language_of_file(object) == LANGUAGE_CXX)) /* nvcc -x cu a.cpp */
        return source;
    return object && (source || !language_of_file(file)) ? object : file;
}

void place_reference(Arena *arena, const LoggedBuild *build, UnresolvedSymbol *undef)
{
    const Diagnostic *diagnostic = undef->origin;
    if (!diagnostic->file)
        return;
    undef->file = file_to_show(arena, diagnostic);
    undef->line = undef->file == diagnostic->file ? undef->line : 0;
    undef->object = diagnostic_referrer(diagnostic);
    const LoggedCommand *producer = language_of_file(undef->file)
                                        ? NULL
                                        : map_get(&build->producers, input_key(arena, undef->file));
    undef->source = producer && producer->action == ACTION_COMPILE ? producer->inputs.at[0] : NULL;
}
