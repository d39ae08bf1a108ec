#include "checks/predict/graph.h"

#include "base/path.h"
#include "checks/predict/device_links.h"
#include "checks/predict/steps.h"

enum { LONGEST_SYMLINK_CHAIN = 8 };

PlannedObject *object_of_file(const LinkFile *file)
{
    return file->is_provided && file->binary->kind == BINARY_OBJECT ? file->owner : NULL;
}

LinkStep *step_of_file(const LinkFile *file)
{
    return file->is_provided && file->binary->kind != BINARY_OBJECT ? file->owner : NULL;
}

LinkTarget *target_of_file(const LinkFile *file)
{
    const LinkStep *step = step_of_file(file);
    return step && step->target && step->target->output == file ? step->target : NULL;
}

static const char *original_of(const void *mirror, const char *path)
{
    return mirror_original(mirror, path);
}

static void add_object(LinkGraph *graph, const char *path, const Compile *compile)
{
    static const Binary empty = {.path = "", .kind = BINARY_OBJECT};
    PlannedObject *object = &graph->objects[compile->number];
    if (object->file) { /* a symlinked folder gives it another name */
        linker_alias(graph->linker, path, object->file);
        return;
    }
    object->file = linker_provide(graph->linker, path, &empty);
    object->file->owner = object;
}

/* A link command that names a source compiles it too, so there the source stands for its object. */
static void add_objects(LinkGraph *graph)
{
    const Plan *plan = graph->build->plan;
    vec_each (unit, &graph->units->all)
        graph->objects[(*unit)->compile->number] = (PlannedObject){
            *unit, .is_selected = selection_has(&graph->prediction->selection, (*unit)->path)};
    vec_each (entry, &plan->compile_of.entries)
        add_object(graph, entry->key, entry->value);
    vec_each (link, &plan->links) {
        vec_each (compile, &(*link)->own_compiles) {
            add_object(graph,
                       str_format(graph->context->arena, "%s (%zu)", (*compile)->source,
                                  (*compile)->number),
                       *compile);
            graph->objects[(*compile)->number].link = *link;
        }
    }
}

static void add_symlinks(const LinkGraph *graph)
{
    const Map *symlinks = &graph->build->plan->symlinks;
    vec_each (entry, &graph->build->plan->link_of.entries) {
        const Link *link = entry->value;
        if (!str_eq(entry->key, link->output))
            linker_alias(graph->linker, entry->key, linker_file(graph->linker, link->output));
    }
    vec_each (entry, &symlinks->entries) {
        const char *end = entry->value;
        for (int i = 0; i < LONGEST_SYMLINK_CHAIN && map_has(symlinks, end); i++)
            end = map_get(symlinks, end);
        if (map_has(&graph->build->plan->link_of, end))
            linker_alias(graph->linker, entry->key, linker_file(graph->linker, end));
    }
}

static void add_member(Arena *arena, LinkTarget *target, const LinkFile *file)
{
    PlannedObject *object = object_of_file(file);
    if (!object || targets_contain(&object->targets, target))
        return;
    vec_push(arena, &object->targets, target);
    vec_push(arena, &target->objects, object);
}

static void find_prerequisites(const LinkGraph *graph, LinkTarget *target)
{
    Arena *arena = graph->context->arena;
    target->prerequisites = target->direct;
    vec_move(arena, &target->prerequisites);
    vec_each (name, &target->step->options.libtool.dlopened) {
        const LinkFile *file = linker_file(
            graph->linker, path_normalize(arena, path_join(arena, target->job->dir, *name)));
        const LinkStep *module = file ? step_of_file(file) : NULL;
        if (module && module->target)
            vec_push(arena, &target->prerequisites, module->target);
    }
}

static void work_out_job(LinkGraph *graph, LinkTarget *target)
{
    Arena *arena = graph->context->arena;
    const LinkStep *step = target->step;
    vec_each (compile, &step->link->own_compiles)
        linker_alias(graph->linker, (*compile)->source, graph->objects[(*compile)->number].file);
    target->job = linker_job(graph->linker, &step->line, step->link->dir, true);
    target->job_count++;
    if (step->description)
        target->job->soname = path_base(target->output->path);
    vec_each (input, &target->job->inputs) {
        LinkTarget *library = target_of_file(input->file);
        const LinkStep *archiver = library ? NULL : step_of_file(input->file);
        if (library && library != target && !targets_contain(&target->direct, library))
            vec_push(arena, &target->direct, library);
        add_member(arena, target, input->file);
        if (!archiver)
            continue;
        vec_each (member, &input->file->members)
            add_member(arena, target, *member);
        strings_append(arena, &target->job->missing, &archiver->missing_members);
    }
    find_prerequisites(graph, target);
}

static void add_in_order(LinkGraph *graph, LinkTarget *target, bool *is_seen)
{
    if (is_seen[target->number])
        return;
    is_seen[target->number] = true;
    vec_each (library, &target->prerequisites)
        add_in_order(graph, *library, is_seen);
    vec_push(graph->context->arena, &graph->in_order, target);
}

static void fill_steps(LinkGraph *graph)
{
    vec_each (step, &graph->steps)
        (*step)->is_filled = false;
    vec_each (step, &graph->steps)
        step_fill(graph, *step);
}

LinkGraph *graph_build(const Prediction *prediction, Units *units)
{
    const Context *context = prediction->check->context;
    Arena *arena = context->arena;
    LinkGraph *graph = arena_new(arena, LinkGraph);
    *graph =
        (LinkGraph){context,
                    prediction,
                    units->build,
                    units,
                    linker_create(context, prediction->check->engine, binary_cache_create(context)),
                    .objects = arena_array(arena, PlannedObject, units->all.len)};
    linker_redirect(graph->linker, original_of, graph->build->mirror);
    add_objects(graph);
    device_links_provide(graph);
    vec_each (link, &graph->build->plan->links)
        vec_push(arena, &graph->steps, step_create(graph, *link));
    add_symlinks(graph);
    fill_steps(graph);
    vec_each (target, &graph->targets)
        work_out_job(graph, *target);
    bool *is_seen = arena_array(arena, bool, graph->targets.len);
    vec_each (target, &graph->targets)
        add_in_order(graph, *target, is_seen);
    return graph;
}

static size_t count_missing(const LinkJob *job)
{
    size_t count = job->missing.len;
    vec_each (library, &job->libraries)
        count += !library->found;
    return count;
}

bool graph_make_missing_inputs(LinkGraph *graph, LinkTarget *target)
{
    const Link *link = target->step->link;
    const size_t before = count_missing(target->job);
    Goals goals = {0};
    vec_each (path, &target->job->missing) {
        const Goal *goal = build_pending_goal(graph->build, *path);
        if (goal)
            vec_push(graph->context->arena, &goals, goal);
    }
    build_generate(graph->build, &goals);
    bool has_news = false;
    vec_each (path, &target->job->missing)
        has_news |= path_is_file(*path) || build_provide(graph->build, *path, link->step);
    vec_each (library, &target->job->libraries)
        has_news |= !library->found && build_provide_library(graph->build, link, library->name);
    if (!has_news)
        return false;
    linker_forget_absences(graph->linker);
    fill_steps(graph);
    work_out_job(graph, target);
    return count_missing(target->job) != before;
}

bool targets_contain(const LinkTargets *targets, const LinkTarget *target)
{
    vec_each (each, targets)
        if (*each == target)
            return true;
    return false;
}

LinkTargets target_closure(Arena *arena, LinkTarget *target)
{
    LinkTargets closure = {0};
    vec_push(arena, &closure, target);
    for (size_t i = 0; i < closure.len; i++)
        vec_each (direct, &closure.at[i]->direct)
            if (!targets_contain(&closure, *direct))
                vec_push(arena, &closure, *direct);
    return closure;
}

bool target_is_selected(const LinkTarget *target)
{
    vec_each (object, &target->objects)
        if ((*object)->is_selected)
            return true;
    return !target->objects.len;
}

const char *target_name(const LinkTarget *target)
{
    return path_base(target->output->path);
}

const char *graph_shown_path(const LinkGraph *graph, const char *path)
{
    return project_relative(graph->build->project, mirror_original(graph->build->mirror, path));
}
