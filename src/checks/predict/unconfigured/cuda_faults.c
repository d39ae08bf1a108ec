/* Makes up the diagnostics that the compiler would print, and passes them to the usual rules. */
#include "checks/predict/unconfigured/cuda_faults.h"

#include "base/path.h"
#include "checks/predict/features.h"
#include "diagnose/configure/architecture_flag.h"
#include "diagnose/configure/step.h"
#include "diagnose/configure_args.h"
#include "source/cuda_names.h"
#include "system/nvcc.h"

typedef struct {
    const BuildPlan *plan;
    const CudaChoice *cuda;
    Features features;
    Map sure; /* the "file:line" of each fault that a plain `make` will reach */
} CudaPrediction;

CudaChoice cuda_choice_read(const Prediction *prediction)
{
    const Context *context = prediction->check->context;
    CudaChoice choice = {0};
    const Strings *arguments = &prediction->tree->advice.configure_args;
    const char *named = cuda_path_in(arguments);
    vec_each (argument, arguments)
        choice.is_requested |= is_cuda_argument(*argument);
    if (!plan_has_cuda(prediction) || !sources_include_cuda(prediction->sources))
        return choice;
    Toolkit *toolkit = arena_new(context->arena, Toolkit);
    const Toolkits found = named ? (Toolkits){0} : toolkits_find(context, NULL);
    Error error;
    if (found.len) {
        *toolkit = found.at[0];
    } else if (named && !toolkit_containing(context, named, toolkit, &error)) {
        report_unchecked(prediction->check->report, "the calls to CUDA",
                         str_copy(context->arena, error.text));
        return choice;
    }
    choice.toolkit = toolkit->release ? toolkit : NULL;
    return choice;
}

static const char *place_of(Arena *arena, const char *file, unsigned line)
{
    return str_format(arena, "%s:%u", file, line);
}

/* Returns true if UNIT needs a configure option, other than CUDA's, that is not given. */
static bool awaits_other_option(CudaPrediction *self, const PlannedUnit *unit)
{
    const Prediction *prediction = self->plan->prediction;
    const char *feature = NULL;
    return features_flag_without(&self->features,
                                 tree_relative(prediction->tree, unit->source->path), &feature) &&
           !mentions_cuda(feature) &&
           !configure_request(prediction->arena, &prediction->tree->advice.configure_args, feature,
                              feature);
}

/*
 * Returns true if a plain `make` will reach FAULT. Unless the user requests CUDA, configure may
 * disable all code that is conditional on it. If the user does request it, that code is built in
 * every part that needs no further option.
 */
static bool is_certain_to_fail(CudaPrediction *self, const PlannedUnit *unit, const NameUse *fault)
{
    const bool is_under_cuda = fault->conditions & TOKEN_UNDER_CUDA;
    if (fault->conditions & TOKEN_IS_UNCERTAIN || unit->is_optional || !unit->targets.len)
        return false;
    if (self->cuda->is_requested)
        return unit->is_surely_built || (is_under_cuda && !unit->targets.at[0]->may_be_skipped &&
                                         !awaits_other_option(self, unit));
    return unit->is_surely_built && !unit->is_conditional && !is_under_cuda &&
           fault->source == unit->source;
}

/* An unresolved header may define NAME, for an older CUDA or for another GPU vendor. */
static bool may_be_defined_by_lost_header(const Sources *sources, const PlannedUnit *unit,
                                          const char *name)
{
    const Atom word = atom_intern(name, strcspn(name, ".("));
    for (size_t i = 0; unit->summary.has_lost_include && i < sources->all.len; i++)
        if (sources->all.at[i]->is_header && source_entry(sources->all.at[i], word, ENTRY_MACRO))
            return true;
    return false;
}

/* Skips a fault in an #if on an unknown macro if there is another branch that may avoid it. */
static Diagnostics predict_compile_errors(CudaPrediction *self)
{
    const Prediction *prediction = self->plan->prediction;
    Arena *arena = prediction->arena;
    Diagnostics diagnostics = {0};
    Map seen = {0};
    vec_each (unit, &self->plan->units) {
        vec_each (fault, &(*unit)->summary.api_faults) {
            if (fault->conditions & TOKEN_HAS_ALTERNATIVE ||
                may_be_defined_by_lost_header(prediction->sources, *unit, fault->name))
                continue;
            const char *file = tree_relative(prediction->tree, fault->source->path);
            const bool is_sure = is_certain_to_fail(self, *unit, fault),
                       is_call = str_ends(fault->name, "()");
            if (is_sure)
                map_add(arena, &self->sure, place_of(arena, file, fault->line));
            if (map_add(arena, &seen, str_format(arena, "%s %s %d", fault->name, file, is_sure)))
                vec_push(arena, &diagnostics,
                         (Diagnostic){
                             is_call ? DIAGNOSTIC_ARGUMENTS : DIAGNOSTIC_UNDECLARED, STAGE_BUILD,
                             str_slice(arena, fault->name, strcspn(fault->name, "(")), .file = file,
                             .line = fault->line,
                             .component = tree_part_of(prediction->tree, (*unit)->source->path)});
        }
    }
    return diagnostics;
}

/* Adds a diagnostic for each configure argument that names an architecture that nvcc lacks. */
static void predict_architecture_errors(const CudaPrediction *self, Evidence *evidence,
                                        Diagnostics *diagnostics)
{
    const Prediction *prediction = self->plan->prediction;
    Arena *arena = prediction->arena;
    const char *nvcc = self->cuda->toolkit->nvcc;
    Strings *known = &evidence->gpu_architectures;
    vec_each (argument, &prediction->tree->advice.configure_args) {
        const Strings names = architectures_in(arena, *argument);
        Error error;
        if (names.len && !known->len &&
            (!nvcc || !nvcc_architectures(prediction->check->context, nvcc, known, &error))) {
            report_unchecked(prediction->check->report, *argument,
                             nvcc ? str_copy(arena, error.text) : "the toolkit has no nvcc");
            return;
        }
        size_t first = 0;
        while (first < names.len && nvcc_accepts(known, names.at[first]))
            first++;
        if (first == names.len)
            continue;
        const Strings numbers = architectures_to_keep(arena, &names, known);
        evidence->architecture_flag = architecture_flag(arena, prediction_options(prediction),
                                                        prediction->tree->source_dir, &numbers);
        vec_push(arena, diagnostics,
                 (Diagnostic){DIAGNOSTIC_GPU_UNSUPPORTED, STAGE_BUILD, .subject = names.at[first]});
    }
}

static FindingOverrides describe(void *data, const Diagnosis *diagnosis)
{
    const CudaPrediction *self = data;
    const Diagnostic *diagnostic = diagnosis->diagnostic;
    if (!diagnostic->file || map_has(&self->sure, place_of(self->plan->prediction->arena,
                                                           diagnostic->file, diagnostic->line)))
        return (FindingOverrides){0};
    return (FindingOverrides){.when = self->cuda->is_requested
                                          ? "if configure or `make check` has it built"
                                          : "if configure turns CUDA on",
                              .may_be_harmless = true};
}

void report_cuda_faults(const BuildPlan *plan, const CudaChoice *cuda)
{
    const Check *check = plan->prediction->check;
    if (!cuda->toolkit)
        return;
    CudaPrediction self = {plan, cuda, .features = {.prediction = plan->prediction}};
    Diagnostics diagnostics = predict_compile_errors(&self);
    Evidence evidence = {check->context,
                         check->engine,
                         .certainty = CERTAINTY_LIKELY,
                         .fails_at = STAGE_BUILD,
                         .is_predicted = true,
                         .toolkit = cuda->toolkit,
                         .cuda_release = release_name(check->arena, cuda->toolkit->release),
                         .describe = describe,
                         .data = &self};
    predict_architecture_errors(&self, &evidence, &diagnostics);
    const Diagnoses diagnoses = diagnose_messages(&evidence, &diagnostics);
    vec_each (diagnosis, &diagnoses)
        report_add(check->report, &diagnosis->finding);
}
