#include "checks/predict/configured.h"

#include "checks/predict/architectures.h"
#include "checks/predict/failed_units.h"
#include "checks/predict/flags.h"
#include "checks/predict/fresh_objects.h"
#include "checks/predict/libraries.h"
#include "checks/predict/plan_faults.h"
#include "checks/predict/refusals.h"
#include "checks/predict/settle.h"
#include "checks/predict/unresolved.h"

static bool is_built(const void *data, const Source *source)
{
    const Units *units = ((const LinkGraph *)data)->units;
    return units_reaching(units, units->sources->all.at[source->number]).len > 0;
}

/* The names that only PART's objects define. */
static Map offered_only_by(const LinkGraph *graph, const char *part)
{
    Arena *arena = graph->prediction->arena;
    Map inside = {0}, outside = {0}, only = {0};
    vec_each (unit, &graph->units->all) {
        if (!(*unit)->object)
            continue;
        const bool is_inside =
            str_compare(tree_part_of(arena, graph->prediction->tree, (*unit)->path), part) == 0;
        vec_each (symbol, &(*unit)->object->symbols)
            if (symbol_is_offer(symbol))
                map_add(arena, is_inside ? &inside : &outside, symbol->name);
    }
    vec_each (entry, &inside.entries)
        if (!map_has(&outside, entry->key))
            map_add(arena, &only, entry->key);
    return only;
}

static const char *dependent(const void *data, const char *part)
{
    const LinkGraph *graph = data;
    const Map names = offered_only_by(graph, part);
    vec_each (unit, &graph->units->all) {
        if (!(*unit)->object)
            continue;
        const char *own =
            tree_part_of(graph->prediction->arena, graph->prediction->tree, (*unit)->path);
        if (str_compare(own, part) == 0)
            continue;
        vec_each (symbol, &(*unit)->object->symbols)
            if (symbol_is_need(symbol) && map_has(&names, symbol->name) &&
                !is_registration(symbol->name, own))
                return (*unit)->path;
    }
    return NULL;
}

static const char *what_was_trusted(Arena *arena, const LinkGraph *graph)
{
    size_t all = 0, cxx = 0;
    for (size_t i = 0; i < graph->units->all.len; i++) {
        const Unit *unit = graph->objects[i].unit;
        if (!graph->objects[i].is_selected || unit->object || unit->failure)
            continue;
        all++;
        cxx += unit->language == LANGUAGE_CXX || unit->language == LANGUAGE_CUDA;
    }
    const char *of_cxx =
        cxx ? str_format(
                  arena,
                  ", and so were the overloads, templates and device code of %zu in C++ or CUDA",
                  cxx)
            : "";
    return all ? str_format(arena, " The text of the other %zu was trusted%s; --all compiles them.",
                            all, of_cxx)
               : "";
}

static const char *coverage(Arena *arena, const LinkGraph *graph, size_t adopted)
{
    size_t compiled = 0, links = 0, tried = 0;
    vec_each (unit, &graph->units->all)
        compiled += (*unit)->object != NULL;
    vec_each (target, &graph->targets) {
        links += target_is_selected(*target);
        tried += target_trial(*target) == TRIAL_ACCEPTED || target_trial(*target) == TRIAL_REFUSED;
    }
    return str_format(arena, "Checked every symbol in %s, trying %zu, and compiling %zu of %s%s.%s",
                      str_count(arena, links, "link"), tried, compiled - adopted,
                      str_count(arena, graph->units->all.len, "unit"),
                      adopted ? str_format(arena, "; %zu had an object that is up to date", adopted)
                              : "",
                      what_was_trusted(arena, graph));
}

bool predict_configured(const Prediction *prediction, bool trusts_nothing, Error *error)
{
    PlannedBuild *build = build_plan(prediction->tree->project, error);
    if (!build)
        return false;
    check_plan(prediction->check, build);
    Units *units = units_create(build, prediction->sources);
    check_architectures(prediction, units);
    const size_t adopted = trusts_nothing ? 0 : adopt_fresh_objects(units);
    LinkGraph *graph = graph_build(prediction, units);
    const OpenReferences open = settle(graph, trusts_nothing);
    report_failed_units(graph); /* before the doubts that follow from them */
    report_failed_links(graph, &open);
    OpenReferences unresolved = report_absent_libraries(graph, &open);
    report_unresolved(graph, &unresolved);
    advise_flags(prediction, &(BuildFacts){is_built, dependent, graph});
    prediction->check->report->coverage = coverage(prediction->arena, graph, adopted);
    return true;
}
