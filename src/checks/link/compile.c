/* A compile that failed unseen is run again, in the sandbox, for its messages. */
#include "checks/link/analysis.h"

#include "checks/link/placement.h"
#include "checks/link/trial.h"
#include "system/nvcc.h"

typedef struct {
    const LinkRequest *request;
    Nearby *nearby;
    const char *source;
} FailedCompile;

static void place_fix(void *data, const UnresolvedSymbol *undef, Fix *fix)
{
    (void)undef;
    const FailedCompile *compile = data;
    place_in_project(compile->nearby, compile->request->line, compile->source, fix);
}

static Circumstances describe(void *data, const Diagnosis *diagnosis)
{
    (void)diagnosis;
    const FailedCompile *compile = data;
    return (Circumstances){.when = compile->request->when};
}

static Diagnoses diagnose_failure(const Check *check, FailedCompile *compile, const char *messages)
{
    const CommandLine *line = compile->request->line;
    Evidence evidence = {
        check->context,          check->engine,          .certainty = CERTAINTY_PROVED,
        .fails_at = STAGE_BUILD, .place_fix = place_fix, .describe = describe,
        .data = compile};
    const Diagnostics diagnostics = diagnostics_of_compile(check->arena, compile->source, messages);
    Error ignored; /* the finding stands without the list */
    if (line->tool == TOOL_NVCC && diagnostics_find(&diagnostics, DIAGNOSTIC_GPU_UNSUPPORTED))
        nvcc_architectures(check->context, command_driver(line), &evidence.gpu_architectures,
                           &ignored);
    return diagnose_messages(&evidence, &diagnostics);
}

LinkAnalysis compile_analyze(const Check *check, const LinkRequest *request)
{
    Arena *arena = check->arena;
    const CommandLine *line = request->line;
    if (!trial_is_possible(line))
        return (LinkAnalysis){.failure = "it read its standard input, and cannot be run again"};
    LinkAnalysis analysis = {.failure = "it does not fail when it is run again"};
    FailedCompile compile = {request, .nearby = nearby_create_for_compile(check, line)};
    vec_each (argument, &line->arguments) {
        Outcome outcome = {0};
        Error error;
        if (argument->is_source && !trial_compile(check->context, line, argument, &outcome, &error))
            analysis.failure = str_copy(arena, error.text);
        else if (outcome.status) {
            compile.source = argument->value;
            const Diagnoses diagnoses = diagnose_failure(check, &compile, outcome.err);
            vec_each (diagnosis, &diagnoses)
                vec_push(arena, &analysis.findings, diagnosis->finding);
        }
    }
    analysis.project = compile.nearby->build;
    return analysis;
}
