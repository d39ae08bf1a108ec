#include "checks/explain/scene.h"

#include "base/path.h"
#include "diagnose/libraries.h"
#include "diagnose/verdict.h"

enum { DEEPEST_ARCHIVE = 3 };

static void note_maker(Scene *scene, LoggedCommand *command)
{
    Arena *arena = scene->arena;
    if (command->output && (command->step != STEP_COMPILE || command->inputs.len == 1)) {
        if (command->step != STEP_LINK || input_library(arena, command->output))
            map_put(arena, &scene->makers, input_key(arena, command->output), command);
        return;
    }
    vec_each (input, &command->inputs) { /* "cc -c a.c b.c" is two compiles */
        if (command->step != STEP_COMPILE || !language_of_file(*input))
            continue;
        LoggedCommand *one = arena_new(arena, LoggedCommand);
        *one = *command;
        one->inputs = strings_of(arena, *input);
        map_put(arena, &scene->makers, input_key(arena, *input), one);
    }
}

static void add_sources(Scene *scene, Map *seen, const LoggedCommand *command, int depth)
{
    Arena *arena = scene->arena;
    vec_each (input, &command->inputs) {
        const char *key = input_key(arena, *input);
        const LoggedCommand *maker = map_get(&scene->makers, key);
        const bool is_source = language_of_file(*input) && !name_matches(*input, "*.o *.obj");
        if (is_source || (!maker && language_of_file(*input)))
            vec_push(arena, &scene->sources, *input);
        else if (maker && depth < DEEPEST_ARCHIVE && map_add(arena, seen, key))
            add_sources(scene, seen, maker, depth + 1);
    }
}

static void add_left_out(Scene *scene)
{
    Arena *arena = scene->arena;
    Map used = {0};
    vec_each (command, &scene->log->commands)
        vec_each (input, &command->inputs)
            if (command->step != STEP_COMPILE)
                map_add(arena, &used, input_key(arena, *input));
    vec_each (entry, &scene->makers.entries) {
        const LoggedCommand *maker = entry->value;
        if (maker->step == STEP_COMPILE && !map_has(&used, entry->key) &&
            language_of_file(maker->inputs.at[0]))
            vec_push(arena, &scene->left_out, maker->inputs.at[0]);
    }
}

static void add_linked(Scene *scene)
{
    Arena *arena = scene->arena;
    const LoggedCommand *link = scene->link;
    vec_each (input, &link->inputs)
        if (input_library(arena, *input))
            vec_push(arena, &scene->linked, input_library(arena, *input));
    if (link->driver == LANGUAGE_CUDA)
        vec_push(arena, &scene->linked, "cudart");
    if (link->driver == LANGUAGE_CUDA || str_among(link->program, "g++ c++"))
        vec_push(arena, &scene->linked, "stdc++");
    if (str_starts(link->program, "mpi"))
        vec_push(arena, &scene->linked, "mpi");
}

/* The file to show: a generated source or somebody's header means nothing to the reader. */
static const char *telling_file(Arena *arena, const Diagnostic *diagnostic)
{
    const char *file = diagnostic->file, *object = diagnostic->object;
    const char *source = source_behind(arena, file);
    if (source && !(object && language_of_file(object) == LANGUAGE_CXX)) /* nvcc -x cu a.cpp */
        return source;
    return object && (source || !language_of_file(file)) ? object : file;
}

static void add_undef(Scene *scene, Diagnostic *diagnostic)
{
    Arena *arena = scene->arena;
    UnresolvedSymbol undef = unresolved_symbols_in(arena, &(Diagnostics){diagnostic, 1, 0}).at[0];
    if (diagnostic->file) {
        undef.file = telling_file(arena, diagnostic);
        undef.line = undef.file == diagnostic->file ? undef.line : 0;
        if (diagnostic->object || !map_has(&scene->origins, undef.file))
            map_put(arena, &scene->origins, undef.file, diagnostic);
    }
    scene->is_msvc |= diagnostic->is_from_msvc;
    vec_push(arena, &scene->undefs, undef);
}

Scene scene_of(Arena *arena, const Log *log, const FailedLink *failed)
{
    Scene scene = {arena, log, failed->command, .linked = {0}};
    vec_each (diagnostic, &failed->diagnostics)
        add_undef(&scene, diagnostic);
    vec_each (command, &log->commands)
        note_maker(&scene, command);
    if (scene.link) {
        add_linked(&scene);
        add_sources(&scene, &(Map){0}, scene.link, 0);
        add_left_out(&scene);
        return scene;
    }
    vec_each (command, &log->commands)
        vec_each (input, &command->inputs)
            if (language_of_file(*input))
                vec_push(arena, &scene.sources, *input);
    return scene;
}

const char *scene_holder(const Scene *scene, const UnresolvedSymbol *undef)
{
    return undef->file ? diagnostic_holder(map_get(&scene->origins, undef->file)) : NULL;
}

const char *scene_caller(const Scene *scene, const UnresolvedSymbol *undef)
{
    const char *file = undef->file;
    if (!file || language_of_file(file))
        return file;
    const LoggedCommand *maker = map_get(&scene->makers, input_key(scene->arena, file));
    return maker && maker->step == STEP_COMPILE ? maker->inputs.at[0] : file;
}
