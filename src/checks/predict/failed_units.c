#include "checks/predict/failed_units.h"

#include "base/path.h"
#include "checks/predict/evidence.h"

/* What a compiler says when the fault may lie with this run, and not with the source. */
#define LACKS_FILE "*No?such?file* *file?not?found* *[Cc]an*t?open*"
#define IS_HINDERED                                                                                \
    "*Permission?denied* *Read-only?file* *No?space?left* *internal?compiler?error* *Killed* "     \
    "*out?of?memory* *annot?allocate?memory* *ccache:*"

/* The build may well make a header in a step that we did not run, but never one of these. */
static bool lacks_installed_header(const LinkGraph *graph, const Diagnostic *diagnostic)
{
    const Strings words = str_split(graph->context->arena, diagnostic->subject, " :'\"");
    vec_each (word, &words) {
        if (!name_matches(*word, CUDA_HEADERS " cusolver*.h cudnn.h cupti.h nvToolsExt*.h nvrtc.h"))
            continue;
        const Sources *sources = graph->prediction->sources;
        vec_each (source, &sources->all)
            if (str_eq(path_base((*source)->path), *word))
                return false;
        vec_each (other, &sources->others)
            if (str_starts(path_base(*other), *word))
                return false;
        return !build_goal_naming(graph->build, *word);
    }
    return false;
}

static bool is_fault_of_source(const LinkGraph *graph, const Unit *unit, const Diagnostic *first)
{
    if (first->kind != DIAGNOSTIC_COMPILE_ERROR)
        return true;
    if (!first->line || name_matches(unit->messages, IS_HINDERED))
        return false;
    return !name_matches(unit->messages, LACKS_FILE) || lacks_installed_header(graph, first);
}

/* Adds to ALL why UNIT does not compile, in the user's paths. False if that is not known. */
static bool add_diagnostics(const LinkGraph *graph, const Unit *unit, Diagnostics *all)
{
    Arena *arena = graph->context->arena;
    const Diagnostics own = diagnostics_of_compile(arena, unit->compile->source, unit->messages);
    if (!is_fault_of_source(graph, unit, own.at))
        return false;
    vec_each (diagnostic, &own) {
        const char *path =
            path_normalize(arena, path_join(arena, unit->compile->dir, diagnostic->file));
        diagnostic->file = graph_shown_path(graph, path);
        diagnostic->subject = mirror_reword(graph->build->mirror, diagnostic->subject);
        /* To leave out the parts that include a broken header of the tree's would fix nothing. */
        diagnostic->component = tree_part_of(
            arena, graph->prediction->tree,
            *diagnostic->file == '/' ? unit->path : mirror_original(graph->build->mirror, path));
        if (diagnostic->kind == DIAGNOSTIC_COMPILE_ERROR)
            diagnostic->other = graph_shown_path(graph, unit->path);
        vec_push(arena, all, *diagnostic);
    }
    return true;
}

typedef struct {
    const LinkGraph *graph;
    UnitList units;
} RefusedUnits;

/* Only a fix of the command belongs in a build file. */
static void place_fix(void *data, const UnresolvedSymbol *undef, Fix *fix)
{
    (void)undef;
    const RefusedUnits *refused = data;
    if (fix->kind != FIX_IN_WORDS)
        project_place_fix(refused->graph->build->project,
                          fix->path ? fix->path : refused->units.at[0]->path, NULL, fix);
}

void report_failed_units(const LinkGraph *graph)
{
    Report *report = graph->prediction->check->report;
    Diagnostics diagnostics = {0};
    RefusedUnits refused = {.graph = graph};
    for (size_t i = 0; i < graph->units->all.len; i++) {
        Unit *unit = graph->objects[i].unit;
        const char *failure = unit->failure  ? unit->failure
                              : unit->source ? unit->source->failure
                                             : NULL;
        if (!failure || unit->object || unit->is_excused || !graph->objects[i].is_selected)
            continue;
        if (unit->messages && add_diagnostics(graph, unit, &diagnostics))
            vec_push(report->arena, &refused.units, unit);
        else
            report_unchecked(report, graph_shown_path(graph, unit->path), failure);
    }
    Evidence evidence = evidence_of_plan(graph->prediction);
    evidence.cuda_release = graph->cuda_release;
    evidence.place_fix = place_fix;
    evidence.data = &refused;
    const Diagnoses diagnoses = diagnose_messages(&evidence, &diagnostics);
    bool has_error = false;
    vec_each (diagnosis, &diagnoses)
        has_error |= report_add(report, &diagnosis->finding)->severity == SEVERITY_ERROR;
    for (size_t i = 0; !has_error && i < refused.units.len; i++)
        report_unchecked(report, graph_shown_path(graph, refused.units.at[i]->path),
                         refused.units.at[i]->failure);
}
