/* Reads the units that the Makefile.am files list, and reports the names that nothing could define.
 */
#include "checks/predict/unconfigured/unconfigured.h"

#include "base/path.h"
#include "checks/predict/flags.h"
#include "checks/predict/unconfigured/arguments.h"
#include "checks/predict/unconfigured/cuda_faults.h"
#include "checks/predict/unconfigured/other_definitions.h"

static bool is_built(const void *data, const Source *source)
{
    return text_plan_builds(data, source);
}

/* An archive is known by what it goes into. */
static const TextTarget *outermost(const TextTarget *target)
{
    for (int depth = 0; depth < AUTOMAKE_DEEPEST_NESTING &&
                        target->written->kind == TARGET_ARCHIVE && target->dependents.len;
         depth++)
        target = target->dependents.at[0];
    return target;
}

static Provider built_provider(const TextPlan *plan, const TextUnit *definer, const char *name)
{
    const char *source = project_relative(plan->prediction->tree->project, definer->source->path);
    vec_each (offer, &definer->facts.offers)
        if (definer->targets.len && str_eq(atom_text(offer->name), name))
            return (Provider){PROVIDER_OTHER_TARGET, source,
                              path_base(definer->targets.at[0]->written->path)};
    return (Provider){PROVIDER_COMPILED_OUT, source, NULL};
}

static Provider provider_of(const TextPlan *plan, const TextUndefined *undefined)
{
    const Prediction *prediction = plan->prediction;
    const char *name = undefined->need->name;
    if (undefined->unlike)
        return (Provider){
            undefined->need->form == FORM_MANGLED ? PROVIDER_IN_C : PROVIDER_IN_CXX,
            project_relative(prediction->tree->project, undefined->unlike->source->path), NULL};
    const SourceList definers =
        prediction_definers(prediction, name, undefined->unit->source->path);
    if (!definers.len)
        return (Provider){.state = undefined->need->is_declared ? PROVIDER_DECLARED_ONLY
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
    const TextPlan *plan = data;
    const TextUndefined *undefined = undef->origin;
    project_place_fix(plan->prediction->tree->project, undefined->unit->source->path,
                      undefined->target->written->path, fix);
}

static bool is_under_cuda(const TextUndefined *undefined)
{
    return undefined->need->conditions & TOKEN_UNDER_CUDA || undefined->unit->source->is_cuda_only;
}

/* Whether plain `make`, with CUDA on, will build something that lacks the name. */
static bool is_bound_to_fail(const TextPlan *plan, const UnresolvedSymbol *undef)
{
    const TextUndefined *undefined = undef->origin;
    const TextUnit *unit = undefined->unit;
    if (!unit->is_surely_built || unit->is_optional ||
        undefined->need->conditions & TOKEN_IS_UNCERTAIN)
        return false;
    const SourceList definers =
        prediction_definers(plan->prediction, undef->name, unit->source->path);
    const TextUnit *definer = definers.len ? plan->unit_of[definers.at[0]->number] : NULL;
    if (!undefined->target->may_be_skipped)
        return true;
    return !definer &&
           (is_under_cuda(undefined) ||
            (definers.len && path_within(definers.at[0]->path, undefined->target->written->dir)));
}

/* Else it is most often supplied by means that only configure reveals. */
static bool deserves_warning(Arena *arena, const UnresolvedSymbol *undef)
{
    const TextUndefined *undefined = undef->origin;
    const Provider *provider = &undef->provider;
    if (provider->state == PROVIDER_UNLISTED_SOURCE || provider->state == PROVIDER_DISABLED_SOURCE)
        return is_under_cuda(undefined) ||
               str_eq(path_dir(arena, provider->path), path_dir(arena, undef->file));
    return is_under_cuda(undefined) && !provider->path &&
           !(undefined->need->conditions & TOKEN_IS_UNCERTAIN);
}

/* Moves those that merit no finding of their own out of UNDEFS, into one note. */
static void note_unlikely(const TextPlan *plan, UnresolvedSymbols *undefs)
{
    Arena *arena = plan->prediction->arena;
    References references = {0};
    Map seen = {0};
    size_t kept = 0;
    vec_each (undef, undefs) {
        if (is_bound_to_fail(plan, undef) || deserves_warning(arena, undef))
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
                .fixes = fixes_in_words(arena, "run again after configure, which settles them")});
}

static FindingOverrides describe(void *data, const Diagnosis *diagnosis)
{
    bool is_cuda = true, is_sure = false;
    vec_each (undef, &diagnosis->undefs) {
        const TextUndefined *undefined = undef->origin;
        is_cuda &= is_under_cuda(undefined);
        is_sure |= is_bound_to_fail(data, undef);
    }
    const bool is_component = diagnosis->undefs.at->component;
    const char *when = is_cuda ? (is_component ? "with CUDA on; as a plugin, only when it is used"
                                               : "with CUDA on")
                       : is_component ? "as a plugin, only when it is used"
                                      : NULL;
    return (FindingOverrides){.when = is_sure ? when : "if configure or `make check` has it built",
                              .may_be_harmless = !is_sure};
}

void text_faults_report(TextFaults *faults)
{
    TextPlan *plan = &faults->plan;
    const Prediction *prediction = plan->prediction;
    Arena *arena = prediction->arena;
    const Tree *tree = prediction->tree;
    UnresolvedSymbols undefs = {0};
    vec_each (undefined, &faults->missing.undefined)
        vec_push(arena, &undefs,
                 (UnresolvedSymbol){
                     .name = undefined->need->name,
                     .file = project_relative(tree->project, undefined->need->source->path),
                     .line = undefined->need->line,
                     .component = tree_part_of(arena, tree, undefined->unit->source->path),
                     .target = path_base(outermost(undefined->target)->written->path),
                     .provider = provider_of(plan, undefined),
                     .origin = undefined});
    note_unlikely(plan, &undefs);
    const Evidence evidence = {prediction->check->context,
                               prediction->check->engine,
                               .certainty = CERTAINTY_LIKELY,
                               .fails_at = STAGE_BUILD,
                               .defined_in_text = prediction_names_beside(prediction, &undefs),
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
    return map_has(&prediction->automake->subdirs, dir) ||
           tree_part_of(prediction->arena, prediction->tree, makefile);
}

static bool is_entered_or_included(const Prediction *prediction, const char *makefile)
{
    Conditions conditions;
    const char *chosen;
    return map_has(&prediction->automake->fragments, makefile) ||
           automake_descent(prediction->automake, path_dir(prediction->arena, makefile),
                            &conditions, &chosen) != DESCENT_NEVER;
}

static void report_unreadable(const TextPlan *plan)
{
    const Prediction *prediction = plan->prediction;
    Report *report = prediction->check->report;
    vec_each (file, &prediction->automake->unreadable)
        if (!str_ends(file->path, "/Makefile.am") || is_entered_or_included(prediction, file->path))
            report_unchecked(report, project_relative(prediction->tree->project, file->path),
                             file->why);
    vec_each (unit, &plan->units)
        if ((*unit)->facts.failure && (*unit)->is_surely_built && !(*unit)->is_optional)
            report_unchecked(report,
                             project_relative(prediction->tree->project, (*unit)->source->path),
                             str_format(prediction->arena, "it has %s", (*unit)->facts.failure));
    vec_each (path, &prediction->sources->dangling)
        if (may_be_entered(prediction, *path))
            report_unchecked(report, project_relative(prediction->tree->project, *path),
                             "it is a symlink to nothing");
    vec_each (source, &prediction->sources->all)
        if ((*source)->failure &&
            (!is_c_family((*source)->path) || text_plan_builds(plan, *source)))
            report_unchecked(report, project_relative(prediction->tree->project, (*source)->path),
                             (*source)->failure);
}

/* Keeps in MISSING what nothing could define. What could not be read may be what builds or defines
 * it.
 */
static void drop_doubtful(TextDoubts *doubts, TextMissing *missing)
{
    const Check *check = doubts->plan->prediction->check;
    const bool has_unreadable = check->report->unchecked.len;
    text_doubts_prepare(doubts, missing);
    size_t kept = 0;
    vec_each (undefined, &missing->undefined) {
        if (!selection_has(&doubts->plan->prediction->selection, undefined->unit->source->path))
            continue;
        const char *name = undefined->need->name, *doubt = text_doubt(doubts, undefined);
        if (doubt)
            context_trace(check->context, "%s, in %s, is left to %s", name,
                          undefined->unit->source->path, doubt);
        else if (has_unreadable)
            report_unchecked(check->report, name, "no readable file that is built defines it");
        else
            missing->undefined.at[kept++] = *undefined;
    }
    missing->undefined.len = kept;
}

TextFaults *text_faults_find(const Prediction *prediction, const Toolkit *toolkit)
{
    TextFaults *faults = arena_new(prediction->arena, TextFaults);
    faults->plan = text_plan_read(prediction, toolkit);
    TextDoubts doubts = text_doubts_create(&faults->plan);
    faults->missing = text_missing(&faults->plan, is_own_name, &doubts);
    if (!prediction->tree->build_dir) /* or else the build says what it cannot read */
        report_unreadable(&faults->plan);
    drop_doubtful(&doubts, &faults->missing);
    return faults;
}

void predict_unconfigured(const Prediction *prediction)
{
    Arena *arena = prediction->arena;
    const CudaChoice cuda = cuda_choice_read(prediction);
    TextFaults *faults = text_faults_find(prediction, cuda.toolkit);
    text_faults_report(faults);
    report_cuda_faults(&faults->plan, &cuda);
    if (!prediction->tree->has_failed_configure)
        report_argument_faults(prediction, cuda.toolkit);
    const char *release = cuda.toolkit ? release_name(arena, cuda.toolkit->release) : NULL;
    advise_flags(prediction, &(BuildFacts){.is_built = is_built, .data = &faults->plan});
    prediction->check->report->coverage =
        str_format(arena, "Read %s for %s in %s%s%s; run again after configure for proof.",
                   str_count(arena, faults->plan.units.len, "source"),
                   str_count(arena, faults->missing.name_count, "symbol"),
                   str_count(arena, faults->plan.targets.len, "target"),
                   release ? ", and against the headers of CUDA " : "", release ? release : "");
}
