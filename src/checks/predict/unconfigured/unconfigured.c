/*
 * Predicts an Automake tree before configure, when there is no Makefile or config.h to build with.
 *
 * 1. plan.c works out from the Makefile.am files which units will be compiled into which targets.
 * 2. unit_reader.c preprocesses and parses each unit, reading every #if branch that depends on an
 *    unknown macro. It collects references and definitions, and uses of the CUDA API that the
 *    toolkit's headers would reject (api_uses.c).
 * 3. undefined.c matches the references against the definitions of the whole tree, and drops the
 *    names that something else might define (other_definitions.c).
 * 4. This file reports the remaining names, cuda_faults.c the CUDA errors, and arguments.c the
 *    mistakes in the configure arguments.
 *
 * Configure may still disable the faulty code, so nothing here is proved. A fault is an error only
 * if a plain `make` is certain to reach it. Otherwise it is a warning or a note.
 */
#include "checks/predict/unconfigured/unconfigured.h"

#include "base/path.h"
#include "checks/predict/flags.h"
#include "checks/predict/unconfigured/arguments.h"
#include "checks/predict/unconfigured/cuda_faults.h"

static bool is_built(const void *data, const Source *source)
{
    return plan_builds(data, source);
}

/* Returns the program or library that an archive ends up in, which is the name that users know. */
static const PlannedTarget *outermost(const PlannedTarget *target)
{
    for (int depth = 0; depth < AUTOMAKE_DEEPEST_NESTING &&
                        target->automake->kind == TARGET_ARCHIVE && target->dependents.len;
         depth++)
        target = target->dependents.at[0];
    return target;
}

static Provider built_provider(const BuildPlan *plan, const PlannedUnit *definer, const char *name)
{
    const char *source = tree_relative(plan->prediction->tree, definer->source->path);
    vec_each (definition, &definer->summary.definitions)
        if (definer->targets.len && str_eq(atom_text(definition->name), name))
            return (Provider){PROVIDER_OTHER_TARGET, source,
                              path_base(definer->targets.at[0]->automake->path)};
    return (Provider){PROVIDER_COMPILED_OUT, source, NULL};
}

static Provider provider_of(const BuildPlan *plan, const UndefinedUse *undefined)
{
    const Prediction *prediction = plan->prediction;
    const char *name = undefined->use->name;
    if (undefined->other_linkage)
        return (Provider){undefined->use->form == FORM_MANGLED ? PROVIDER_IN_C : PROVIDER_IN_CXX,
                          tree_relative(prediction->tree, undefined->other_linkage->source->path),
                          NULL};
    const SourceList definers =
        prediction_definers(prediction, name, undefined->unit->source->path);
    if (!definers.len)
        return (Provider){.state = undefined->use->is_declared ? PROVIDER_DECLARED_ONLY
                                                               : PROVIDER_UNKNOWN};
    const SourceList readers = sources_including(prediction->sources, definers.at[0]);
    vec_each (reader, &readers)
        if (plan->unit_of[(*reader)->number])
            return built_provider(plan, plan->unit_of[(*reader)->number], name);
    const Listing *listing = prediction_listing(prediction, definers.at[0]->path);
    return tree_provider(prediction->tree, definers.at[0]->path,
                         listing ? listing->makefile : NULL);
}

static void place_fix(void *data, const UnresolvedSymbol *undef, Fix *fix)
{
    const BuildPlan *plan = data;
    const UndefinedUse *undefined = undef->origin;
    project_place_fix(plan->prediction->tree->project, undefined->unit->source->path,
                      undefined->target->automake->path, fix);
}

static bool is_under_cuda(const UndefinedUse *undefined)
{
    return undefined->use->conditions & TOKEN_UNDER_CUDA || undefined->unit->source->is_cuda_only;
}

/* Returns true if a plain `make`, with CUDA enabled, will build something that lacks the name. */
static bool is_certain_to_fail(const BuildPlan *plan, const UnresolvedSymbol *undef)
{
    const UndefinedUse *undefined = undef->origin;
    const PlannedUnit *unit = undefined->unit;
    if (!unit->is_surely_built || unit->is_optional ||
        undefined->use->conditions & TOKEN_IS_UNCERTAIN)
        return false;
    const SourceList definers =
        prediction_definers(plan->prediction, undef->name, unit->source->path);
    const PlannedUnit *definer = definers.len ? plan->unit_of[definers.at[0]->number] : NULL;
    if (!undefined->target->may_be_skipped)
        return true;
    return !definer &&
           (is_under_cuda(undefined) ||
            (definers.len && path_within(definers.at[0]->path, undefined->target->automake->dir)));
}

/* Other undefined names are usually supplied in some way that only configure reveals. */
static bool deserves_warning(Arena *arena, const UnresolvedSymbol *undef)
{
    const UndefinedUse *undefined = undef->origin;
    const Provider *provider = &undef->provider;
    if (provider->state == PROVIDER_UNLISTED_SOURCE || provider->state == PROVIDER_DISABLED_SOURCE)
        return is_under_cuda(undefined) ||
               str_eq(path_dir(arena, provider->path), path_dir(arena, undef->file));
    return is_under_cuda(undefined) && !provider->path &&
           !(undefined->use->conditions & TOKEN_IS_UNCERTAIN);
}

/* Moves the names that do not deserve their own finding out of UNDEFS and into a single note. */
static void note_unlikely(const BuildPlan *plan, UnresolvedSymbols *undefs)
{
    Arena *arena = plan->prediction->arena;
    References references = {0};
    Map seen = {0};
    size_t kept = 0;
    vec_each (undef, undefs) {
        if (is_certain_to_fail(plan, undef) || deserves_warning(arena, undef))
            undefs->at[kept++] = *undef;
        else if (map_add(arena, &seen, undef->name))
            vec_push(arena, &references, (Reference){undef->name, NULL, undef->file, undef->line});
    }
    undefs->len = kept;
    if (references.len)
        report_add(
            plan->prediction->check->report,
            &(Finding){
                SEVERITY_NOTE, CAUSE_UNDEFINED_SYMBOL, CERTAINTY_LIKELY,
                .message = "some names seem unresolved in parts that configure may leave out",
                .references = references, .references_label = "names",
                .fixes = manual_fixes(arena, "run predict again after configure to check them")});
}

static FindingOverrides describe(void *data, const Diagnosis *diagnosis)
{
    bool is_cuda = true, is_sure = false;
    vec_each (undef, &diagnosis->undefs) {
        const UndefinedUse *undefined = undef->origin;
        is_cuda &= is_under_cuda(undefined);
        is_sure |= is_certain_to_fail(data, undef);
    }
    const bool is_component = diagnosis->undefs.at->component;
    const char *when = is_cuda ? (is_component ? "with CUDA on; as a plugin, only when it is used"
                                               : "with CUDA on")
                       : is_component ? "as a plugin, only when it is used"
                                      : NULL;
    return (FindingOverrides){.when = is_sure ? when : "if configure or `make check` has it built",
                              .may_be_harmless = !is_sure};
}

/* Returns the names defined in the directories where UNDEFS are used, to detect misspellings. */
static Strings names_defined_beside(const Prediction *prediction, const UnresolvedSymbols *undefs)
{
    Arena *arena = prediction->arena;
    Map dirs = {0};
    vec_each (undef, undefs)
        if (undef->file)
            map_add(arena, &dirs, path_dir(arena, undef->file));
    Strings names = {0};
    for (size_t i = 0; dirs.entries.len && i < prediction->sources->all.len; i++) {
        const Source *source = prediction->sources->all.at[i];
        if (!map_has(&dirs, path_dir(arena, tree_relative(prediction->tree, source->path))))
            continue;
        vec_each (entry, &source->outline.entries)
            if (entry->kind == ENTRY_DEFINITION)
                vec_push(arena, &names, token_text(&entry->name));
    }
    return names;
}

void source_analysis_report(SourceAnalysis *analysis)
{
    BuildPlan *plan = &analysis->plan;
    const Prediction *prediction = plan->prediction;
    Arena *arena = prediction->arena;
    const Tree *tree = prediction->tree;
    UnresolvedSymbols undefs = {0};
    vec_each (undefined, &analysis->undefined.uses)
        vec_push(
            arena, &undefs,
            (UnresolvedSymbol){.name = undefined->use->name,
                               .file = tree_relative(tree, undefined->use->source->path),
                               .line = undefined->use->line,
                               .component = tree_part_of(tree, undefined->unit->source->path),
                               .target = path_base(outermost(undefined->target)->automake->path),
                               .provider = provider_of(plan, undefined),
                               .origin = undefined});
    note_unlikely(plan, &undefs);
    const Evidence evidence = {prediction->check->context,
                               prediction->check->engine,
                               .certainty = CERTAINTY_LIKELY,
                               .fails_at = STAGE_BUILD,
                               .defined_in_text = names_defined_beside(prediction, &undefs),
                               .place_fix = place_fix,
                               .describe = describe,
                               .data = plan};
    const Diagnoses diagnoses = diagnose(&evidence, &undefs);
    vec_each (diagnosis, &diagnoses)
        report_add(prediction->check->report, &diagnosis->finding);
}

static bool may_be_entered(const Prediction *prediction, const char *dir)
{
    const char *makefile = path_join(prediction->arena, dir, "Makefile.am");
    return map_has(&prediction->automake->subdirs, dir) || tree_part_of(prediction->tree, makefile);
}

static bool is_entered_or_included(const Prediction *prediction, const char *makefile)
{
    Conditions conditions;
    const char *chosen;
    return map_has(&prediction->automake->fragments, makefile) ||
           automake_descent(prediction->automake, path_dir(prediction->arena, makefile),
                            &conditions, &chosen) != DESCENT_NEVER;
}

static void report_unreadable(const BuildPlan *plan)
{
    const Prediction *prediction = plan->prediction;
    Report *report = prediction->check->report;
    vec_each (file, &prediction->automake->unreadable)
        if (!str_ends(file->path, "/Makefile.am") || is_entered_or_included(prediction, file->path))
            report_unchecked(report, tree_relative(prediction->tree, file->path), file->why);
    vec_each (unit, &plan->units)
        if ((*unit)->summary.failure && (*unit)->is_surely_built && !(*unit)->is_optional)
            report_unchecked(report, tree_relative(prediction->tree, (*unit)->source->path),
                             str_format(prediction->arena, "it has %s", (*unit)->summary.failure));
    vec_each (path, &prediction->sources->dangling)
        if (may_be_entered(prediction, *path))
            report_unchecked(report, tree_relative(prediction->tree, *path),
                             "it is a dangling symlink");
    vec_each (source, &prediction->sources->all)
        if ((*source)->failure && (!is_c_family((*source)->path) || plan_builds(plan, *source)))
            report_unchecked(report, tree_relative(prediction->tree, (*source)->path),
                             (*source)->failure);
}

SourceAnalysis *source_analysis_run(const Prediction *prediction, const Toolkit *toolkit)
{
    SourceAnalysis *analysis = arena_new(prediction->arena, SourceAnalysis);
    analysis->plan = plan_read(prediction, toolkit);
    if (!prediction->tree->build_dir) /* otherwise the build itself reports unreadable files */
        report_unreadable(&analysis->plan);
    analysis->undefined = undefined_names_find(&analysis->plan);
    return analysis;
}

void predict_unconfigured(const Prediction *prediction)
{
    Arena *arena = prediction->arena;
    const CudaChoice cuda = cuda_choice_read(prediction);
    SourceAnalysis *analysis = source_analysis_run(prediction, cuda.toolkit);
    source_analysis_report(analysis);
    report_cuda_faults(&analysis->plan, &cuda);
    if (!prediction->tree->has_failed_configure)
        report_argument_faults(prediction, cuda.toolkit);
    const char *release = cuda.toolkit ? release_name(arena, cuda.toolkit->release) : NULL;
    advise_flags(prediction, &(BuildFacts){.is_built = is_built, .data = &analysis->plan});
    prediction->check->report->coverage = str_format(
        arena, "Read %s for %s in %s%s%s; run again after configure for a full check.",
        str_count(arena, analysis->plan.units.len, "source"),
        str_count(arena, analysis->undefined.name_count, "symbol"),
        str_count(arena, analysis->plan.targets.len, "target"),
        release ? ", and checked them against the headers of CUDA " : "", release ? release : "");
}
