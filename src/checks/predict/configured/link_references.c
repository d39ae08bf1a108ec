/* Replays links in the linker model (resolve/linker), and maps the files it returns to units. */
#include "checks/predict/configured/link_references.h"

#include "base/path.h"
#include "resolve/linker/references.h"

/* Each model has its own arena and cache of binaries, since the next run changes the files. */
typedef struct {
    const CheapUnits *cheap;
    Context context;
    Linker *linker;
    Map names; /* the base names of the objects that were found */
} Model;

/* A unit compiled by its link has no object, so its stand-in is registered as its source. */
static void start_model(Model *model, const CheapUnits *cheap)
{
    *model = (Model){cheap, .context = *cheap->check->context};
    Arena *arena = model->context.arena = arena_create();
    model->linker =
        linker_create(&model->context, cheap->check->engine, binary_cache_create(&model->context));
    vec_each (unit, &cheap->units) {
        Error ignored; /* it has just been linked */
        const Binary *object =
            (*unit)->object || (*unit)->origin != ORIGIN_FRONT_END
                ? NULL
                : binary_read(arena, stand_in_path(cheap->front_end, arena, *unit), &ignored);
        if (object)
            linker_provide(model->linker, (*unit)->source, object);
    }
}

/* The path of an archive member has the form "ARCHIVE(NAME)". */
static void add_files(Model *model, LinkFiles files)
{
    Arena *arena = model->context.arena;
    vec_each (file, &files)
        map_add(arena, &model->names, path_base(path_member(arena, (*file)->path)));
}

static UnitList finish_model(Model *model)
{
    UnitList found = {0};
    vec_each (unit, &model->cheap->units)
        if (map_has(&model->names, path_base((*unit)->object ? (*unit)->object : (*unit)->source)))
            vec_push(model->cheap->check->arena, &found, *unit);
    arena_destroy(model->context.arena);
    return found;
}

static bool names_library(const CommandLine *line)
{
    vec_each (argument, &line->arguments)
        if (argument_is_library(argument))
            return true;
    return false;
}

static Map undefined_in_outputs(Model *model, const BuildSteps *links)
{
    Arena *arena = model->context.arena;
    Map undefined = {0};
    vec_each (link, links) {
        Error ignored; /* the link has failed */
        const Binary *output = binary_read(arena, (*link)->output, &ignored);
        for (size_t i = 0; output && i < output->symbols.len; i++)
            if (symbol_is_strong_reference(&output->symbols.at[i]))
                map_add(arena, &undefined, output->symbols.at[i].name);
    }
    return undefined;
}

UnitList units_behind_success(const CheapUnits *cheap, const BuildSteps *links)
{
    Model model;
    start_model(&model, cheap);
    VEC(const LinkJob *) jobs = {0};
    VEC(bool) exports = {0};
    vec_each (link, links) {
        const CommandLine *line = &(*link)->line;
        if (line->action != ACTION_LINK || !names_library(line))
            continue;
        vec_push(model.context.arena, &jobs, linker_job(model.linker, line, (*link)->dir, true));
        vec_push(model.context.arena, &exports,
                 command_find(line, OPT_SHARED) || command_find(line, OPT_EXPORT_DYNAMIC));
    }
    const Map undefined = jobs.len ? undefined_in_outputs(&model, links) : (Map){0}, none = {0};
    for (size_t i = 0; i < jobs.len; i++) {
        Arena *scratch = arena_create();
        add_files(&model, linker_success_depends_on(model.linker, scratch, jobs.at[i],
                                                    exports.at[i] ? &undefined : &none));
        arena_destroy(scratch);
    }
    return finish_model(&model);
}

UnitList units_behind_failure(const CheapUnits *cheap, const BuildStep *link, const Map *names)
{
    Model model;
    if (link->line.action != ACTION_LINK || !names_library(&link->line) || !cheap->units.len)
        return (UnitList){0};
    start_model(&model, cheap);
    add_files(&model, linker_failure_depends_on(
                          model.linker, model.context.arena,
                          linker_job(model.linker, &link->line, link->dir, true), names));
    return finish_model(&model);
}

StandInNumbers stand_ins_of_link(const CheapUnits *cheap, const BuildStep *link)
{
    Model model;
    StandInNumbers numbers = {0};
    start_model(&model, cheap);
    const LinkJob *job = linker_job(model.linker, &link->line, link->dir, false);
    vec_each (input, &job->inputs)
        if (input->file->binary && input->file->binary->kind != BINARY_SHARED)
            stand_ins_in(cheap->check->arena, input->file->path, &numbers);
    finish_model(&model);
    return numbers;
}
