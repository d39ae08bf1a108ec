/* Runs the commands of the probes, and diagnoses their failures with the rules in diagnose. */
#include "checks/toolchain/probe.h"

#include "base/path.h"
#include "base/process.h"
#include "base/shell.h"
#include "command/edit.h"

#include <stdlib.h>

enum { RUN_LIMIT_SECONDS = 30 };

const char *probe_path(const Toolchain *tools, const char *name)
{
    return path_join(tools->arena, tools->dir, name);
}

bool probes_write(const Toolchain *tools, Error *error)
{
    Error reason;
    for (const ProbeSource *unit = probe_sources; unit->name; unit++)
        if (!file_write(probe_path(tools, unit->name), unit->text, &reason))
            return fail(error, "cannot write %s: %s", probe_path(tools, unit->name), reason.text);
    return true;
}

/*
 * Removes the scratch directory from the paths in TEXT, since it is gone when the user reads the
 * report.
 */
static const char *without_scratch(const Toolchain *tools, const char *text)
{
    return str_replace(tools->arena, text, str_format(tools->arena, "%s/", tools->dir), "");
}

static ProbeResult run_process(const Toolchain *tools, const Process *process)
{
    Arena *arena = tools->arena;
    Outcome outcome = {0};
    Error error;
    ProbeResult result = {.argv = process->argv};
    result.was_cut_short = !process_run(tools->context, arena, process, &outcome, &error);
    result.has_passed = !result.was_cut_short && outcome.status == 0;
    result.output = without_scratch(tools, str_format(arena, "%s%s", outcome.out ? outcome.out : "",
                                                      outcome.err ? outcome.err : ""));
    if (!result.has_passed)
        result.diagnostic = without_scratch(
            tools, result.was_cut_short ? error.text : outcome_reason(arena, &outcome));
    return result;
}

/*
 * Removes options that write extra files. The user's flags may ask for files in the current
 * directory, which the sandbox forbids.
 */
static Strings without_side_outputs(Arena *arena, const Strings *argv)
{
    const CommandLine line = command_parse(arena, argv, ".");
    Arguments kept = {0};
    vec_each (argument, &line.arguments)
        if (!(argument->traits & TRAIT_SIDE_OUTPUT))
            vec_push(arena, &kept, *argument);
    return kept.len == line.arguments.len ? *argv : command_with(arena, &line, &kept);
}

ProbeResult probe_command(const Toolchain *tools, Strings argv, Strings environment)
{
    return run_process(tools, &(Process){.argv = without_side_outputs(tools->arena, &argv),
                                         .environment = environment});
}

ProbeResult probe_build(const Toolchain *tools, const ProbeBuild *build)
{
    Arena *arena = tools->arena;
    const CudaFlags cuda = build->uses_cuda ? tools->cuda : (CudaFlags){0};
    const Strings parts[] = {
        build->compiler.len ? build->compiler : tools->cc,
        build->before,
        cuda.cppflags,
        environment_words(arena, "CPPFLAGS"),
        environment_words(arena, "CFLAGS"),
        cuda.ldflags,
        environment_words(arena, "LDFLAGS"),
        strings_of(arena, "-o", probe_path(tools, build->output), probe_path(tools, build->unit)),
        build->after,
        environment_words(arena, "LIBS"),
    };
    Strings argv = {0};
    array_each (part, parts)
        strings_append(arena, &argv, part);
    return probe_command(tools, argv, build->environment);
}

ProbeResult mpi_build(const Toolchain *tools, ProbeBuild build)
{
    build.compiler = strings_of(tools->arena, tools->mpi.wrapper.wrapper);
    build.environment = tools->mpi.environment;
    /* Not every wrapper adds a run path, and our programs must load this MPI and no other. */
    vec_each (dir, &tools->mpi.wrapper.library_dirs)
        vec_push(tools->arena, &build.before, str_format(tools->arena, "-Wl,-rpath,%s", *dir));
    return probe_build(tools, &build);
}

ProbeResult probe_run(const Toolchain *tools, const char *program, Strings environment)
{
    return probe_run_with(tools, strings_of(tools->arena, probe_path(tools, program)), environment);
}

ProbeResult probe_run_with(const Toolchain *tools, Strings argv, Strings environment)
{
    const unsigned limit = tools->context->timeout_seconds;
    /* It runs in the scratch directory, so that any core dump goes there. */
    return run_process(
        tools,
        &(Process){.argv = argv,
                   .dir = tools->dir,
                   .runs_unsandboxed = true,
                   .environment = environment,
                   .timeout_seconds = limit < RUN_LIMIT_SECONDS ? limit : RUN_LIMIT_SECONDS});
}

const char *probe_find_value(Arena *arena, const char *bytes, size_t size, const char *key)
{
    const char *prefix = str_format(arena, "probe: %s=", key);
    const char *found = size ? memmem(bytes, size, prefix, strlen(prefix)) : NULL;
    if (!found)
        return NULL;
    const char *value = found + strlen(prefix), *end = value;
    while (end < bytes + size && *end && *end != '\n')
        end++;
    return str_slice(arena, value, (size_t)(end - value));
}

const char *probe_value(const Toolchain *tools, const ProbeResult *result, const char *key)
{
    return probe_find_value(tools->arena, result->output, strlen(result->output), key);
}

unsigned probe_number(const Toolchain *tools, const ProbeResult *result, const char *key)
{
    const char *value = probe_value(tools, result, key);
    return value ? (unsigned)strtoul(value, NULL, 10) : 0;
}

typedef struct {
    const Toolchain *tools;
    const ProbeResult *result;
    Severity severity;
    const char *message;
} ProbeFailure;

static FindingOverrides describe_failure(void *data, const Diagnosis *diagnosis)
{
    const ProbeFailure *failure = data;
    Arena *arena = failure->tools->arena;
    const char *command =
        without_scratch(failure->tools, shell_join(arena, &failure->result->argv));
    return (FindingOverrides){.message = failure->message,
                              .details = strings_of(arena, diagnosis->finding.message,
                                                    str_format(arena, "tried: %s", command)),
                              .may_be_harmless = failure->severity != SEVERITY_ERROR};
}

static Findings diagnose_failure(Toolchain *tools, const ProbeResult *result, Evidence evidence)
{
    Arena *arena = tools->arena;
    if (result->was_cut_short)
        return (Findings){0};
    const CommandLine line = command_parse(arena, &result->argv, ".");
    evidence.context = tools->context;
    evidence.engine = tools->engine;
    evidence.fails_at = STAGE_BUILD;
    evidence.linked = command_values(arena, &line, OPT_LIBRARY);
    const Diagnostics diagnostics = diagnostics_parse(arena, result->output);
    /* Findings must not point the user at our test programs. */
    vec_each (diagnostic, &diagnostics) {
        diagnostic->file = diagnostic->object = NULL;
        diagnostic->line = 0;
    }
    const UnresolvedSymbols undefs = unresolved_symbols_in(arena, &diagnostics);
    pthread_mutex_lock(&tools->engine_lock);
    const Diagnoses lists[] = {diagnose_messages(&evidence, &diagnostics),
                               diagnose(&evidence, &undefs)};
    pthread_mutex_unlock(&tools->engine_lock);
    Findings findings = {0};
    array_each (list, lists)
        vec_each (diagnosis, list)
            vec_push(arena, &findings, diagnosis->finding);
    return findings;
}

Findings probe_causes(Toolchain *tools, const ProbeResult *result)
{
    return diagnose_failure(tools, result, (Evidence){0});
}

void probe_report_failure(Toolchain *tools, Report *report, const ProbeResult *result,
                          Severity severity, const char *subject, const char *message)
{
    ProbeFailure failure = {tools, result, severity, message};
    const Findings findings =
        diagnose_failure(tools, result, (Evidence){.describe = describe_failure, .data = &failure});
    if (!findings.len)
        report_unchecked(report, subject, result->diagnostic);
    vec_each (finding, &findings)
        report_add(report, finding);
}
