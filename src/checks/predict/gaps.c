#include "checks/predict/gaps.h"

#include "base/path.h"
#include "base/shell.h"
#include "checks/predict/absence.h"
#include "checks/predict/definers.h"
#include "checks/predict/doubt.h"
#include "checks/predict/evidence.h"
#include "checks/predict/reach.h"
#include "diagnose/libraries.h"
#include "source/users.h"

static UnresolvedSymbol undef_of(const Resolver *resolver, const Want *gap)
{
    const Survey *survey = resolver->survey;
    const Unit *unit = gap->member->unit;
    const Sighting sighting =
        sighting_for(survey->sources, unit->source, identifier_of(survey->arena, gap->name));
    const char *path = sighting.source ? mirror_original(resolver->graph->units->make->mirror,
                                                         sighting.source->path)
                                       : unit->path;

    return (UnresolvedSymbol){.name = gap->name,
                              .file = tree_relative(survey->tree, path),
                              .line = sighting.use.line,
                              .component = tree_part_of(survey->arena, survey->tree, unit->path),
                              .unbuilt_source = absence_of(resolver, gap).path};
}

/* The loader binds functions when they are first called, and data at once. */
static Stage stage_of(const Survey *survey, const Want *gap)
{
    const Image *image = gap->image;
    if (image->kind == IMAGE_PROGRAM || image->line.forbids_undefined || gap->scope->program)
        return STAGE_BUILD;
    const char *identifier = identifier_of(survey->arena, gap->name);
    const Sighting sighting = sighting_for(survey->sources, gap->member->unit->source, identifier);
    const bool is_called =
        sighting.source ? sighting.use.is_call : library_of_symbol(gap->name) != NULL;
    return is_called && !image->line.binds_now ? STAGE_CALL : STAGE_LOAD;
}

static const char *occasion(Arena *arena, const Scope *scope, Stage stage)
{
    const char *name = image_name(arena, scope->self);
    if (scope->program)
        return str_format(arena, "linking %s against %s", image_name(arena, scope->program), name);
    if (stage == STAGE_CALL)
        return str_format(arena, "or on loading %s with RTLD_NOW", name);
    return str_format(arena, "%s %s", stage == STAGE_BUILD ? "linking" : "loading", name);
}

static void mend_library(const Resolver *resolver, Finding *finding, const Want *gap,
                         const Diagnosis *diagnosis)
{
    Arena *arena = resolver->survey->arena;
    const Target target = target_of(resolver->survey, resolver->graph, gap->member->link);
    const char *dir = diagnosis->provider ? path_dir(arena, diagnosis->provider->path) : NULL;
    Strings words = {0};
    if (dir && (cuda_library_of_symbol(gap->name) || !name_matches(dir, "/lib* /usr/lib*")))
        vec_push(arena, &words, str_format(arena, "-L%s", dir));
    vec_push(arena, &words, str_format(arena, "-l%s", diagnosis->library));
    mend_by_linking(arena, finding, &target, shell_join(arena, &words));
}

/* A name that the tree knows nothing of may well come from a host that is not in view. */
static bool may_come_from_host(const Survey *survey, const Want *gap, const Finding *finding)
{
    const bool is_declared =
        sources_find(survey->sources, identifier_of(survey->arena, gap->name), ENTITY_DECLARATION);
    return finding->fails_at != STAGE_BUILD && finding->cause == CAUSE_UNDEFINED_SYMBOL &&
           !finding->component && !(is_declared && gap->scope->has_host) &&
           !cuda_library_of_symbol(gap->name);
}

static const Want *gap_behind(const Wants *gaps, const UnresolvedSymbols *undefs,
                              const UnresolvedSymbol *undef)
{
    size_t i = 0;
    while (i + 1 < gaps->len &&
           (undefs->at[i].name != undef->name || undefs->at[i].file != undef->file ||
            undefs->at[i].component != undef->component))
        i++;
    return &gaps->at[i];
}

static void report_diagnosis(const Resolver *resolver, const Want *gap, const Diagnosis *diagnosis)
{
    const Survey *survey = resolver->survey;
    Finding *finding = report_add(survey->check->report, &diagnosis->finding);
    const char *name = image_name(survey->arena, gap->image);
    finding->when = occasion(survey->arena, gap->scope, finding->fails_at);
    if (!finding->component)
        finding->message = str_format(survey->arena, "%s will not %s", name,
                                      finding->fails_at == STAGE_BUILD ? "link" : "work");
    const Absence absence = absence_of(resolver, gap);
    if (absence.path)
        mend_absence(resolver, finding, gap, &absence);
    else if (diagnosis->library &&
             (finding->cause == CAUSE_MISSING_LIBRARY || finding->cause == CAUSE_MISSING_RUNTIME))
        mend_library(resolver, finding, gap, diagnosis);
    if (may_come_from_host(survey, gap, finding)) {
        finding->severity = SEVERITY_NOTE;
        finding->message =
            str_format(survey->arena, "%s leaves symbols to a host that is not in this tree", name);
        finding->why = finding->when = NULL;
        finding->fixes = (Fixes){0};
    } else if (finding->fails_at != STAGE_BUILD &&
               may_come_from_sibling(resolver->graph, &absence)) {
        finding->severity = SEVERITY_NOTE;
        finding->message =
            str_format(survey->arena, "%s counts on another plugin being loaded first", name);
        finding->when = NULL;
    } else if (gap->image->line.drops_unused) {
        finding->severity = SEVERITY_WARNING;
        finding->certainty = CERTAINTY_LIKELY;
        vec_push(survey->arena, &finding->details,
                 "unless --gc-sections finds the calling code unused");
    }
}

/* GAPS are those of one image in one scope. */
static void report_scope(const Resolver *resolver, const Wants *gaps)
{
    UnresolvedSymbols undefs = {0};
    Stage stage = STAGE_CALL;
    vec_each (gap, gaps) {
        vec_push(resolver->survey->arena, &undefs, undef_of(resolver, gap));
        const Stage own = stage_of(resolver->survey, gap);
        stage = own < stage ? own : stage;
    }
    Evidence evidence = evidence_for(resolver, gaps->at[0].scope, &undefs);
    evidence.fails_at = stage;
    const Diagnoses diagnoses = diagnose(&evidence, &undefs);
    vec_each (diagnosis, &diagnoses)
        report_diagnosis(resolver, gap_behind(gaps, &undefs, diagnosis->undefs.at), diagnosis);
}

static int by_urgency(const void *left, const void *right)
{
    const Want *a = left, *b = right;
    const int keys[] = {(a->image->kind == IMAGE_PLUGIN) - (b->image->kind == IMAGE_PLUGIN),
                        (int)a->image->number - (int)b->image->number, strcmp(a->name, b->name),
                        strcmp(a->member->unit->path, b->member->unit->path)};
    array_each (key, keys)
        if (*key)
            return *key;
    return 0;
}

static void report_doubt(const Survey *survey, const Strings *names, const char *suspect)
{
    Arena *arena = survey->arena;
    report_unchecked(
        survey->check->report,
        names->len == 1 ? names->at[0]
                        : str_format(arena, "%s and %zu more", names->at[0], names->len - 1),
        str_format(arena, "%s may define %s", suspect, names->len == 1 ? "it" : "them"));
}

void report_gaps(const Resolver *resolver, const Wants *gaps)
{
    const Survey *survey = resolver->survey;
    Arena *arena = survey->arena;
    Map by_scope = {0}, by_doubt = {0}, reported = {0};
    vec_sort(gaps, by_urgency);
    vec_each (gap, gaps) {
        /* A convenience library can end up in many images, and has its fault but once. */
        const char *key = str_format(arena, "%s %s", gap->name, gap->member->link->output);
        if (map_has(&reported, key) || gap_is_echo(gap) ||
            !is_pulled_in(survey, gap->image, gap->member))
            continue;
        map_add(arena, &reported, key);
        const char *doubt = gap_doubt(resolver, gap);
        if (doubt) {
            strings_add_once(arena, map_obtain(arena, &by_doubt, doubt, Strings), gap->name);
            continue;
        }
        Wants *same = map_obtain(
            arena, &by_scope,
            str_format(arena, "%u %u", gap->image->number,
                       gap->scope->program ? gap->scope->program->number : gap->image->number),
            Wants);
        vec_push(arena, same, *gap);
    }
    vec_each (entry, &by_scope.entries)
        report_scope(resolver, entry->value);
    vec_each (entry, &by_doubt.entries)
        report_doubt(survey, entry->value, entry->key);
}
