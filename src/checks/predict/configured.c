#include "checks/predict/configured.h"

#include "checks/predict/gaps.h"
#include "checks/predict/omission.h"
#include "checks/predict/plan_faults.h"
#include "checks/predict/settle.h"
#include "checks/predict/tools.h"

typedef struct {
    const Survey *survey;
    const Units *units;
} Build;

static bool is_built(const void *data, const Source *source)
{
    const Units *units = ((const Build *)data)->units;
    return units_reaching(units, units->sources->all.at[source->number]).len > 0;
}

/* The names that only PART's objects define. */
static Map offered_only_by(const Build *build, const char *part)
{
    Arena *arena = build->survey->arena;
    Map inside = {0}, outside = {0}, only = {0};
    vec_each (unit, &build->units->all) {
        if (!(*unit)->object)
            continue;
        const bool is_inside =
            str_compare(tree_part_of(arena, build->survey->tree, (*unit)->path), part) == 0;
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
    const Build *build = data;
    const Map names = offered_only_by(build, part);
    vec_each (unit, &build->units->all) {
        if (!(*unit)->object)
            continue;
        const char *own = tree_part_of(build->survey->arena, build->survey->tree, (*unit)->path);
        if (str_compare(own, part) == 0)
            continue;
        vec_each (symbol, &(*unit)->object->symbols)
            if (symbol_is_need(symbol) && map_has(&names, symbol->name) &&
                !is_registration(symbol->name, own))
                return (*unit)->path;
    }
    return NULL;
}

static void report_failures(const Survey *survey, const Graph *graph)
{
    Report *report = survey->check->report;
    const Make *make = graph->units->make;
    Map reported = {0};
    vec_each (unit, &graph->units->all) {
        const char *failure = (*unit)->failure  ? (*unit)->failure
                              : (*unit)->source ? (*unit)->source->failure
                                                : NULL;
        if (failure && !(*unit)->object && !(*unit)->is_excused)
            report_unchecked(report, tree_relative(survey->tree, (*unit)->path), failure);
    }
    vec_each (image, &graph->images) {
        if ((*image)->failure && map_add(survey->arena, &reported, (*image)->failure))
            report_unchecked(report, image_name(survey->arena, *image), (*image)->failure);
        vec_each (path, &(*image)->unknown)
            if (!make_pending_goal(make, *path) && map_add(survey->arena, &reported, *path))
                report_unchecked(report,
                                 tree_relative(survey->tree, mirror_original(make->mirror, *path)),
                                 make_excuse(make, *path));
    }
}

static const char *coverage(Arena *arena, const Graph *graph, size_t symbol_count, bool checks_all)
{
    size_t compiled = 0;
    vec_each (unit, &graph->units->all)
        compiled += (*unit)->object != NULL;
    return str_format(arena, "Checked %s in %s, compiling %zu of %s%s.",
                      checks_all
                          ? str_format(arena, "all %s", str_count(arena, symbol_count, "symbol"))
                          : "the CUDA-related symbols",
                      str_count(arena, graph->images.len, "link"), compiled,
                      str_count(arena, graph->units->all.len, "unit"),
                      checks_all ? "" : "; --all checks the rest");
}

bool predict_configured(const Survey *survey, bool checks_all, Error *error)
{
    Make *make = build_plan(survey->tree->project, error);
    if (!make)
        return false;
    check_plan(survey->check, make);
    Units *units = units_create(make, survey->sources);
    Resolver resolver = resolver_create(survey, graph_build(units), false);
    check_architectures(survey, units);
    const Settlement settlement = settle(&resolver, checks_all);
    check_libraries(&resolver, checks_all);
    check_duplicates(survey, resolver.graph);
    report_failures(survey, resolver.graph); /* before the doubts that follow from them */
    report_gaps(&resolver, &settlement.gaps);
    advise_omissions(survey, &(BuildFacts){is_built, dependent, &(Build){survey, units}});
    survey->check->report->coverage =
        coverage(survey->arena, resolver.graph, settlement.symbol_count, checks_all);
    return true;
}
