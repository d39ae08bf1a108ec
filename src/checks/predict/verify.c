#include "checks/predict/verify.h"

#include "base/path.h"
#include "checks/predict/device_links.h"
#include "checks/predict/objects.h"
#include "checks/predict/trial.h"

enum { MOST_NON_PIC_OBJECTS = 16 };

typedef struct {
    LinkGraph *graph;
    Arena *arena;
    bool *is_suspected, *is_wanted; /* by target */
    Map samples; /* from what many links have in common, to the one that is tried for them all */
    bool has_news;
} TrialChoice;

static bool defines(const Binary *binary, const char *name)
{
    const Symbol *symbol = binary_symbol(binary, name);
    return symbol && symbol_is_offer(symbol);
}

/* A host that has the definition may export it by means that the model does not know. */
static void suspect_hosts(const TrialChoice *choice, const OpenReference *reference)
{
    vec_each (host, &reference->scope->targets) {
        bool *is_suspected = &choice->is_suspected[(*host)->number];
        *is_suspected |= (*host)->resolution.unmodelled && (*host)->kind != TARGET_PLUGIN;
        vec_each (object, &(*host)->objects)
            *is_suspected = *is_suspected || ((*object)->unit->object &&
                                              defines((*object)->unit->object, reference->name));
    }
}

static void mark_suspects(const TrialChoice *choice, const OpenReferences *open)
{
    Map asked = {0};
    vec_each (reference, open) {
        const LinkTarget *holder = reference->scope->self;
        choice->is_suspected[(reference->refused ? reference->refused : holder)->number] = true;
        choice->is_suspected[holder->number] |= holder->resolution.unmodelled != NULL;
        if (!reference->refused && map_add(choice->arena, &asked, reference->name))
            suspect_hosts(choice, reference);
    }
    vec_each (target, &choice->graph->targets)
        choice->is_suspected[(*target)->number] |=
            (*target)->resolution.duplicates.len && target_is_selected(*target);
}

static bool is_pic(const Unit *unit)
{
    return unit->compile->is_pic || unit_has_flag(unit, "*-f[pP][iI][cC]* *-[KQq]PIC -qpic*");
}

/* Only its relocations tell whether an object can go into a shared library. */
static bool may_lack_pic(const LinkTarget *target, const LoadedFile *loaded)
{
    const PlannedObject *object = object_of_file(loaded->file);
    if (!target->job->is_shared || loaded->file->binary->kind != BINARY_OBJECT)
        return false;
    if (object)
        return !is_pic(object->unit);
    vec_each (input, &target->job->inputs)
        if (input->file == (loaded->archive ? loaded->archive : loaded->file))
            return !input->is_implied;
    return false;
}

/* Why the model cannot vouch for TARGET though it misses no symbol; NULL if it can. */
static const char *reason_for_trial(Arena *arena, const LinkTarget *target)
{
    vec_each (library, &target->job->libraries)
        if (!library->found)
            return str_format(arena, "-l%s", library->name);
    if (target->resolution.unmodelled)
        return target->resolution.unmodelled;
    if (target->job->missing.len ||
        (target->resolution.is_refused && !target->resolution.undefined.len))
        return target->output->path;
    vec_each (loaded, &target->resolution.loaded)
        if (may_lack_pic(target, loaded))
            return loaded->archive ? loaded->archive->path : loaded->file->path;
    return NULL;
}

/* Hundreds of plugins or programs share their flags. If the linker accepts one, the rest are alike
 * to it. */
static bool is_covered_by_sample(TrialChoice *choice, LinkTarget *target, const char *reason)
{
    if (target->kind == TARGET_LIBRARY)
        return false;
    vec_each (object, &target->objects)
        if (target->step->line.tool == TOOL_NVCC && is_relocatable(*object))
            return false;
    MapEntry *entry = map_entry(choice->arena, &choice->samples,
                                str_format(choice->arena, "%d %d %s", target->kind,
                                           target->resolution.undefined.len > 0, reason));
    if (!entry->value)
        entry->value = target;
    return entry->value != target && (target_trial(entry->value) == TRIAL_NONE ||
                                      target_trial(entry->value) == TRIAL_ACCEPTED);
}

static bool has_export_rules(const LinkJob *job)
{
    const ExportRules *rules = &job->exports;
    return rules->regex || rules->excluded_archives.len || rules->local.wildcards.len;
}

static void choose(TrialChoice *choice, bool tries_all)
{
    const LinkTargets *order = &choice->graph->in_order;
    bool *is_input = arena_array(choice->arena, bool, order->len);
    vec_each (each, order) {
        LinkTarget *target = *each;
        const char *reason = reason_for_trial(choice->arena, target);
        choice->is_wanted[target->number] =
            choice->is_suspected[target->number] ||
            (target_is_selected(target) &&
             (tries_all || (reason && !is_covered_by_sample(choice, target, reason))));
    }
    for (size_t i = order->len; i-- > 0;) {
        const LinkTarget *target = order->at[i];
        bool *is_wanted = &choice->is_wanted[target->number];
        *is_wanted |= is_input[target->number] &&
                      (target->resolution.unmodelled || has_export_rules(target->job));
        vec_each (library, &target->prerequisites)
            is_input[(*library)->number] |= *is_wanted || is_input[target->number];
    }
}

static void request(TrialChoice *choice, const PlannedObject *object, Effort effort)
{
    choice->has_news |= object && unit_request(object->unit, effort);
}

/* A stand-in knows nothing of thread-local storage, and may be what the linker objects to. */
static void replace_named_stand_ins(TrialChoice *choice, LinkTarget *target)
{
    if (target->step->line.tool == TOOL_NVCC)
        choice->has_news |= request_device_code(&target->trial, &target->objects);
    const LinkTargets closure = target_closure(choice->arena, target);
    vec_each (diagnostic, &target->trial.diagnostics) {
        if (diagnostic->kind != DIAGNOSTIC_THREAD_LOCAL && diagnostic->kind != DIAGNOSTIC_NOT_PIC)
            continue;
        vec_each (each, &closure)
            vec_each (object, &(*each)->objects)
                if (binary_symbol((*object)->file->binary, diagnostic->subject))
                    request(choice, *object, EFFORT_EXACT);
    }
}

/* A stand-in has no code. Where the outcome turns on code, the objects must be real. */
static void request_real_objects(TrialChoice *choice, const LinkTarget *target)
{
    const Resolution *resolution = &target->resolution;
    if (target->job->drops_unused_code && choice->is_suspected[target->number])
        vec_each (object, &target->objects)
            request(choice, *object, (*object)->unit->object ? EFFORT_PLANNED : EFFORT_EXACT);
    vec_each (duplicate, &resolution->duplicates) {
        request(choice, object_of_file(duplicate->first), EFFORT_EXACT);
        request(choice, object_of_file(duplicate->second), EFFORT_EXACT);
    }
    size_t count = 0;
    vec_each (loaded, &resolution->loaded)
        if (may_lack_pic(target, loaded) && count++ < MOST_NON_PIC_OBJECTS)
            request(choice, object_of_file(loaded->file), EFFORT_EXACT);
    if (resolution->unmodelled && resolution->undefined.len) /* an option may forbid them */
        request(choice, object_of_file(resolution->undefined.at[0].referrer), EFFORT_QUICK);
}

const char *unobtainable_input(const LinkGraph *graph, const LinkTarget *target)
{
    const PlannedBuild *build = graph->build;
    vec_each (path, &target->job->missing)
        if (build->failure || map_has(&build->plan->goals, *path) ||
            (file_kind(*path) != FILE_OTHER && path_within(*path, build->mirror->prefix)))
            return *path;
    return NULL;
}

static void omit_suspicions(StandIns *stand_ins, const OpenReferences *open,
                            const OpenReferences *real)
{
    Arena *arena = stand_ins->graph->context->arena;
    Map proved = {0};
    stand_ins->omitted = (Map){0};
    vec_each (reference, real)
        map_add(arena, &proved, reference->name);
    vec_each (reference, open)
        if (!map_has(&proved, reference->name))
            map_add(arena, &stand_ins->omitted, reference->name);
}

bool verify_links(StandIns *stand_ins, const OpenReferences *open, const OpenReferences *real,
                  bool tries_all)
{
    LinkGraph *graph = stand_ins->graph;
    Arena *arena = arena_create();
    TrialChoice choice = {graph, arena, arena_array(arena, bool, graph->targets.len),
                          .is_wanted = arena_array(arena, bool, graph->targets.len)};
    mark_suspects(&choice, real);
    choose(&choice, tries_all);
    bool has_work = false;
    vec_each (each, &graph->in_order) {
        LinkTarget *target = *each;
        bool *is_wanted = &choice.is_wanted[target->number];
        if (target_trial(target) == TRIAL_REFUSED)
            replace_named_stand_ins(&choice, target);
        if (*is_wanted) {
            choice.has_news |= graph_make_missing_inputs(graph, target);
            request_real_objects(&choice, target);
        }
        *is_wanted &= target_trial(target) == TRIAL_NONE && !unobtainable_input(graph, target);
        has_work |= *is_wanted;
    }
    if (has_work && !choice.has_news) {
        omit_suspicions(stand_ins, open, real);
        trials_run(stand_ins, choice.is_wanted);
    }
    arena_destroy(arena);
    return has_work || choice.has_news;
}
