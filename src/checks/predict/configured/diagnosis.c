/* Reports failures and load errors through checks/build, then adds the coverage and flag advice. */
#include "checks/predict/configured/diagnosis.h"

#include "base/path.h"
#include "checks/predict/configured/evidence.h"
#include "checks/predict/flags.h"

void build_diagnosis_start(BuildDiagnosis *diagnosis, BuildLoop *loop)
{
    Prediction *prediction = loop->prediction;
    *diagnosis = (BuildDiagnosis){
        loop,
        {prediction, loop->compiler->units, .links = &loop->links},
        .reporter = {prediction->check, prediction->tree->project, .hooks = &diagnosis->hooks},
        {.reporter = &diagnosis->reporter}};
    diagnosis->hooks = evidence_for_links(&diagnosis->built);
}

static bool is_selected(const Selection *selection, const Finding *finding)
{
    vec_each (reference, &finding->references)
        if (reference->file && selection_has(selection, reference->file))
            return true;
    return finding->file && selection_has(selection, finding->file);
}

/*
 * Removes and returns all FAILURES except the compiles of selected units. Those are always
 * reported, even if the error is in a header that is not selected.
 */
static BuildFailures failures_outside(const Prediction *prediction, BuildFailures *failures)
{
    BuildFailures outside = {0};
    size_t kept = 0;
    vec_each (each, failures) {
        const BuildStep *step = (*each)->step;
        if (step && !step_links(step) &&
            selection_has(&prediction->selection,
                          path_from(prediction->arena, step->dir, step->line.sources.at[0])))
            failures->at[kept++] = *each;
        else
            vec_push(prediction->arena, &outside, *each);
    }
    failures->len = kept;
    return outside;
}

/* With --only, a failure elsewhere is not reported, but it may have kept a link from running. */
static void report_selected(BuildDiagnosis *diagnosis)
{
    BuildLoop *loop = diagnosis->loop;
    const Prediction *prediction = loop->prediction;
    Report *report = prediction->check->report;
    const BuildFailures others = failures_outside(prediction, &loop->failures);
    failures_report(&diagnosis->failures, &loop->failures);
    size_t kept = report->findings.len;
    failures_report(&diagnosis->failures, &others);
    report_products(&diagnosis->reporter, &loop->audit);
    const char *blocking_error = NULL;
    for (size_t i = kept; i < report->findings.len; i++) {
        Finding *finding = report->findings.at[i];
        if (is_selected(&prediction->selection, finding))
            report->findings.at[kept++] = finding;
        else if (finding->severity == SEVERITY_ERROR && finding->fails_at == STAGE_BUILD)
            blocking_error = finding->message;
    }
    report->findings.len = kept;
    if (blocking_error && !report_count(report, SEVERITY_ERROR))
        report_unchecked(
            report, "the links of the selected units",
            str_format(prediction->arena, "the build fails elsewhere: %s", blocking_error));
}

static void report_side_effects(const BuildDiagnosis *diagnosis, const Strings *races)
{
    const BuildLoop *loop = diagnosis->loop;
    Arena *arena = loop->prediction->arena;
    Report *report = loop->prediction->check->report;
    if (loop->stop_reason && !report->unchecked.len)
        report_unchecked(report, "a command of the build", loop->stop_reason);
    if (loop->result.status && !report->unchecked.len && !report_count(report, SEVERITY_ERROR))
        report_unchecked(report, loop->command.at[0],
                         str_format(arena, "it failed with status %d, and did not say why",
                                    loop->result.status));
    if (loop->left_running.len)
        report_add(report,
                   &(Finding){SEVERITY_NOTE, CAUSE_STEP_FAILED,
                              .message = str_format(
                                  arena, "the build left %s running; cuda-probe has terminated it",
                                  strings_join(arena, &loop->left_running, ", "))});
    if (races->len && !loop->result.status)
        report_add(
            report,
            &(Finding){
                SEVERITY_WARNING, CAUSE_BUILD_ORDER, CERTAINTY_PROVED, STAGE_BUILD,
                .message = "the build works with one job, but has failed with several",
                .why = "a step does not declare all that it depends on", .when = races->at[0],
                .fixes = manual_fixes(arena, "build with -j1, or add the missing dependency")});
}

static bool is_needed_by_object(Units *units, const UnitList *all, const UndefinedUse *fault)
{
    vec_each (unit, all) {
        const Binary *object = str_compare((*unit)->source, fault->unit->source->path) == 0
                                   ? unit_symbols(units, *unit)
                                   : NULL;
        const Symbol *symbol = object ? binary_symbol(object, fault->use->name) : NULL;
        if (symbol && symbol_is_strong_reference(symbol))
            return true;
    }
    return false;
}

/*
 * With --quick, links ignore undefined symbols. So report the ones that the analysis of the sources
 * found, if an object really references them.
 */
static void report_source_analysis(const BuildDiagnosis *diagnosis)
{
    SourceAnalysis *analysis = diagnosis->loop->policy->analysis;
    Units *units = diagnosis->built.units;
    if (!analysis || !units_have_placeholder(units))
        return;
    const UnitList all = units_current(units);
    size_t kept = 0;
    vec_each (fault, &analysis->undefined.uses)
        if (is_needed_by_object(units, &all, fault))
            analysis->undefined.uses.at[kept++] = *fault;
    analysis->undefined.uses.len = kept;
    source_analysis_report(analysis);
}

typedef struct {
    size_t total, by_origin[ORIGIN_COMPILER + 1];
} UnitCounts;

static UnitCounts report_units(const BuildDiagnosis *diagnosis)
{
    const Prediction *prediction = diagnosis->loop->prediction;
    Report *report = prediction->check->report;
    const UnitList units = units_current(diagnosis->built.units);
    UnitCounts counts = {0};
    vec_each (each, &units) {
        const Unit *unit = *each;
        if (unit->level == LEVEL_PLACEHOLDER)
            continue;
        counts.total++;
        if (!unit->has_failed && unit->source)
            vec_push(prediction->arena, &report->passed,
                     tree_relative(prediction->tree, unit->source));
        counts.by_origin[unit->origin]++;
        if (unit->origin == ORIGIN_NONE)
            report_unchecked(report, tree_relative(prediction->tree, unit->source),
                             "it was only preprocessed (see --quick)");
    }
    json_object_set_new(report->extra, "units",
                        json_pack("{sI sI sI sI sI sI}", "total", (json_int_t)counts.total,
                                  "reused", (json_int_t)counts.by_origin[ORIGIN_REUSED], "cached",
                                  (json_int_t)counts.by_origin[ORIGIN_CACHE], "parsed",
                                  (json_int_t)counts.by_origin[ORIGIN_FRONT_END], "compiled",
                                  (json_int_t)counts.by_origin[ORIGIN_COMPILER], "unchecked",
                                  (json_int_t)counts.by_origin[ORIGIN_NONE]));
    return counts;
}

static const char *coverage(const BuildLoop *loop, const UnitCounts *counts)
{
    static const char *const words[] = {[ORIGIN_NONE] = "only preprocessed",
                                        [ORIGIN_REUSED] = "up to date",
                                        [ORIGIN_CACHE] = "cached",
                                        [ORIGIN_FRONT_END] = "parsed",
                                        [ORIGIN_COMPILER] = "compiled"};
    Arena *arena = loop->prediction->arena;
    const char *configuration = loop->prediction->tree->project->configuration;
    Strings parts = {0};
    for (size_t origin = COUNT_OF(words); origin--;)
        if (counts->by_origin[origin])
            vec_push(arena, &parts,
                     str_format(arena, "%zu %s", counts->by_origin[origin], words[origin]));
    return str_format(arena, "Ran the build%s%s in a private view, with %s%s%s%s, and audited %s.",
                      configuration ? " of " : "", configuration ? configuration : "",
                      str_count(arena, counts->total, "unit"), parts.len ? " (" : "",
                      strings_join(arena, &parts, ", "), parts.len ? ")" : "",
                      str_count(arena, loop->located.entries.len, "linked file"));
}

void build_diagnosis_report(BuildDiagnosis *diagnosis, const Strings *races)
{
    BuildLoop *loop = diagnosis->loop;
    Prediction *prediction = loop->prediction;
    Report *report = prediction->check->report;
    diagnosis->built.has_failed = loop->result.status != 0;
    if (prediction->selection.paths.len || prediction->selection.components.len) {
        report_selected(diagnosis);
    } else {
        failures_report(&diagnosis->failures, &loop->failures);
        report_products(&diagnosis->reporter, &loop->audit);
    }
    report_source_analysis(diagnosis);
    report_side_effects(diagnosis, races);
    const UnitCounts counts = report_units(diagnosis);
    vec_each (entry, &loop->located.entries)
        vec_push(prediction->arena, &report->passed, tree_relative(prediction->tree, entry->key));
    report->coverage = coverage(loop, &counts);
    if (!report_count(report, SEVERITY_ERROR))
        return;
    prediction_read_text(prediction);
    const BuildFacts facts = evidence_for_flags(&diagnosis->built);
    advise_flags(prediction, &facts);
}
