#include "checks/predict/text_api.h"

#include "checks/predict/api_check.h"
#include "system/toolkit.h"

/* How configure scripts are told to use CUDA, and where it is. */
#define CUDA_ARGUMENTS                                                                             \
    "--with-cuda --with-cuda[=-]* --enable-cuda --enable-cuda=* --with-nvcc=* NVCC=* CUDA*=/*"

typedef struct {
    const TextPlan *plan;
    bool is_requested; /* the arguments ask for CUDA */
    Map sure;          /* the "file:line" of the faults that plain make will meet */
} ApiPrediction;

static bool choose_toolkit(ApiPrediction *api, Toolkit *toolkit)
{
    const Prediction *prediction = api->plan->prediction;
    const Context *context = prediction->check->context;
    const char *named = NULL;
    vec_each (argument, &prediction->tree->advice.configure_args) {
        const char *value = strchr(*argument, '=');
        if (!name_matches(*argument, CUDA_ARGUMENTS))
            continue;
        api->is_requested = true;
        if (value && value[1] == '/' && (!named || str_starts(*argument, "--with-cuda=")))
            named = value + 1;
    }
    Error error;
    if (named && toolkit_around(context, named, toolkit, &error))
        return true;
    if (named) {
        report_unchecked(prediction->check->report, "the calls to CUDA",
                         str_copy(context->arena, error.text));
        return false;
    }
    const Toolkits toolkits = toolkits_find(context, NULL);
    if (toolkits.len)
        *toolkit = toolkits.at[0];
    return toolkits.len;
}

/* What configure finds out about the toolkit's features is not known yet. */
static MacroValue assume_cuda_alone(void *data, const Token *name)
{
    return names_cuda_switch(name) ? text_plan_assume(data, name) : (MacroValue){TRUTH_MAYBE, {0}};
}

static const char *place_of(Arena *arena, const char *file, unsigned line)
{
    return str_format(arena, "%s:%u", file, line);
}

/* Unless the user asks for CUDA, configure may leave out all that is conditional on it. */
static bool is_bound_to_fail(const ApiPrediction *api, const TextUnit *unit, const ApiFault *fault)
{
    if (fault->is_optional_feature || unit->is_optional || !unit->targets.len)
        return false;
    if (api->is_requested)
        return unit->is_built == TRUTH_YES;
    return unit->is_built == TRUTH_YES && !unit->is_conditional &&
           branch_guard(fault->branch) != GUARD_CUDA && fault->source == unit->source;
}

static Diagnostics foresee_compiles(ApiPrediction *api, ApiCheck *check)
{
    const Prediction *prediction = api->plan->prediction;
    Arena *arena = prediction->arena;
    TextPlan plan = *api->plan;
    const Assumptions assumptions = {.assume = assume_cuda_alone, .data = &plan};
    Diagnostics diagnostics = {0};
    Map seen = {0};
    vec_each (unit, &plan.units) {
        const ApiFaults faults = api_check_unit(check, (*unit)->source, &assumptions);
        vec_each (fault, &faults) {
            if (fault->truth != TRUTH_YES && !fault->is_optional_feature)
                continue;
            const char *file = project_relative(prediction->tree->project, fault->source->path);
            const bool is_sure = is_bound_to_fail(api, *unit, fault),
                       is_call = str_ends(fault->name, "()");
            if (is_sure)
                map_add(arena, &api->sure, place_of(arena, file, fault->line));
            if (map_add(arena, &seen, str_format(arena, "%s %s %d", fault->name, file, is_sure)))
                vec_push(arena, &diagnostics,
                         (Diagnostic){is_call ? DIAGNOSTIC_ARGUMENTS : DIAGNOSTIC_UNDECLARED,
                                      STAGE_BUILD, is_call ? fault->word : fault->name,
                                      .file = file, .line = fault->line,
                                      .component = tree_part_of(arena, prediction->tree,
                                                                (*unit)->source->path)});
        }
    }
    return diagnostics;
}

static Circumstances describe(void *data, const Diagnosis *diagnosis)
{
    const ApiPrediction *api = data;
    const Diagnostic *diagnostic = diagnosis->diagnostic;
    if (map_has(&api->sure,
                place_of(api->plan->prediction->arena, diagnostic->file, diagnostic->line)))
        return (Circumstances){0};
    return (Circumstances){.when = api->is_requested ? "if configure or `make check` has it built"
                                                     : "if configure turns CUDA on",
                           .may_be_harmless = true};
}

const char *report_api_faults(const TextPlan *plan)
{
    const Check *check = plan->prediction->check;
    ApiPrediction api = {.plan = plan};
    Toolkit toolkit;
    if (!plan->has_cuda || !sources_include_cuda(plan->prediction->sources) ||
        !choose_toolkit(&api, &toolkit) || !toolkit.release)
        return NULL;
    const char *release = release_name(check->arena, toolkit.release);
    const Diagnostics diagnostics = foresee_compiles(
        &api, api_check_create(plan->prediction->sources, &toolkit.include_dirs, release));
    const Evidence evidence = {
        check->context,          check->engine,        .certainty = CERTAINTY_LIKELY,
        .fails_at = STAGE_BUILD, .is_predicted = true, .cuda_release = release,
        .describe = describe,    .data = &api};
    const Diagnoses diagnoses = diagnose_messages(&evidence, &diagnostics);
    vec_each (diagnosis, &diagnoses)
        report_add(check->report, &diagnosis->finding);
    return release;
}
