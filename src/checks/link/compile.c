/*
 * Diagnoses a failed compile from its messages. If they were not kept, or cannot be attributed to
 * one source, each source is compiled again in the sandbox.
 */
#include "checks/link/analysis.h"

#include "checks/link/flags.h"
#include "checks/link/placement.h"
#include "checks/link/trial.h"

typedef struct {
    const Check *check;
    const LinkRequest *request;
    /* Made only when a fix needs it, since a build may have hundreds of failed compiles. */
    LinkSearch *search;
    const char *source;
} FailedCompile;

static void place_fix(void *data, const UnresolvedSymbol *undef, Fix *fix)
{
    (void)undef;
    FailedCompile *compile = data;
    const CommandLine *line = compile->request->line;
    if (fix->kind == FIX_MANUAL && compile->request->hooks)
        return;
    if (!compile->search)
        compile->search =
            search_create_for_compile(compile->check, request_project(compile->request));
    place_in_project(compile->search, line, compile->source, fix);
}

static FindingOverrides describe(void *data, const Diagnosis *diagnosis)
{
    (void)diagnosis;
    const FailedCompile *compile = data;
    return (FindingOverrides){.when = compile->request->when};
}

static void add_findings(FailedCompile *compile, const char *messages, Findings *findings)
{
    const Check *check = compile->check;
    const CommandLine *line = compile->request->line;
    const BuildHooks *hooks = compile->request->hooks;
    Evidence evidence = {
        check->context,          check->engine,          .certainty = CERTAINTY_PROVED,
        .fails_at = STAGE_BUILD, .place_fix = place_fix, .describe = describe,
        .data = compile};
    const Diagnostics diagnostics = diagnostics_of_compile(check->arena, compile->source, messages);
    flags_add_architectures(line, &diagnostics, &evidence);
    if (hooks) {
        hooks->refine_evidence(hooks->data, line, &evidence);
        vec_each (diagnostic, &diagnostics)
            hooks->refine_message(hooks->data, line, diagnostic);
    }
    const Diagnoses diagnoses = diagnose_messages(&evidence, &diagnostics);
    vec_each (diagnosis, &diagnoses)
        vec_push(check->arena, findings, diagnosis->finding);
}

static void compile_again(FailedCompile *compile, LinkAnalysis *analysis)
{
    const Context *context = compile->check->context;
    const CommandLine *line = compile->request->line;
    analysis->failure = "it does not fail when it is run again";
    vec_each (argument, &line->arguments) {
        Outcome outcome = {0};
        Error error;
        if (argument->is_source && !trial_compile(context, line, argument, &outcome, &error))
            analysis->failure = str_copy(context->arena, error.text);
        else if (outcome.status) {
            compile->source = argument->value;
            add_findings(compile, outcome.err, &analysis->findings);
        }
    }
}

LinkAnalysis compile_analyze(const Check *check, const LinkRequest *request)
{
    const CommandLine *line = request->line;
    LinkAnalysis analysis = {.failure = "it read its standard input, and cannot be run again"};
    FailedCompile compile = {check, .request = request};
    if (*request->messages && line->sources.len == 1 && line->action != ACTION_LINK) {
        compile.source = line->sources.at[0];
        add_findings(&compile, request->messages, &analysis.findings);
    } else if (trial_is_possible(line)) {
        compile_again(&compile, &analysis);
    }
    analysis.project = compile.search ? compile.search->project : NULL;
    return analysis;
}
