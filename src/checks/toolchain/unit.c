#include "checks/toolchain/unit.h"

#include "base/path.h"
#include "base/process.h"
#include "base/shell.h"

#include <stdlib.h>

enum { RUN_LIMIT_SECONDS = 30 };

const char *rig_path(const Rig *rig, const char *name)
{
    return path_join(rig->arena, rig->dir, name);
}

bool units_write(const Rig *rig, Error *error)
{
    Error reason;
    for (const Unit *unit = units; unit->name; unit++)
        if (!file_write(rig_path(rig, unit->name), unit->text, &reason))
            return fail(error, "cannot write %s: %s", rig_path(rig, unit->name), reason.text);
    return true;
}

/* The scratch folder is gone by the time that the user reads of it. */
static const char *without_scratch(const Rig *rig, const char *text)
{
    return str_replace(rig->arena, text, str_format(rig->arena, "%s/", rig->dir), "");
}

static Trial attempt(const Rig *rig, const Process *process)
{
    Arena *arena = rig->arena;
    Outcome outcome = {0};
    Error error;
    Trial trial = {.argv = process->argv};
    trial.was_cut_short = !process_run(rig->context, arena, process, &outcome, &error);
    trial.has_passed = !trial.was_cut_short && outcome.status == 0;
    trial.output = without_scratch(rig, str_format(arena, "%s%s", outcome.out ? outcome.out : "",
                                                   outcome.err ? outcome.err : ""));
    if (!trial.has_passed)
        trial.diagnostic = without_scratch(
            rig, trial.was_cut_short ? error.text : outcome_reason(arena, &outcome));
    return trial;
}

Trial trial_command(const Rig *rig, Strings argv, Strings environment)
{
    return attempt(rig, &(Process){.argv = argv, .environment = environment});
}

Trial trial_build(const Rig *rig, const Build *build)
{
    Arena *arena = rig->arena;
    const CudaFlags cuda = build->uses_cuda ? rig->cuda : (CudaFlags){0};
    const Strings parts[] = {
        build->compiler.len ? build->compiler : rig->cc,
        build->before,
        cuda.cppflags,
        environment_words(arena, "CPPFLAGS"),
        environment_words(arena, "CFLAGS"),
        cuda.ldflags,
        environment_words(arena, "LDFLAGS"),
        strings_of(arena, "-o", rig_path(rig, build->output), rig_path(rig, build->unit)),
        build->after,
        environment_words(arena, "LIBS"),
    };
    Strings argv = {0};
    array_each (part, parts)
        strings_append(arena, &argv, part);
    return trial_command(rig, argv, build->environment);
}

Trial trial_run(const Rig *rig, const char *program, Strings environment)
{
    const unsigned limit = rig->context->timeout_seconds;
    /* It runs in the scratch folder, which thus takes any core dump. */
    return attempt(
        rig, &(Process){.argv = strings_of(rig->arena, rig_path(rig, program)),
                        .dir = rig->dir,
                        .is_own_program = true,
                        .environment = environment,
                        .timeout_seconds = limit < RUN_LIMIT_SECONDS ? limit : RUN_LIMIT_SECONDS});
}

const char *probe_fact(Arena *arena, const char *bytes, size_t size, const char *key)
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

const char *trial_fact(const Rig *rig, const Trial *trial, const char *key)
{
    return probe_fact(rig->arena, trial->output, strlen(trial->output), key);
}

unsigned trial_number(const Rig *rig, const Trial *trial, const char *key)
{
    const char *value = trial_fact(rig, trial, key);
    return value ? (unsigned)strtoul(value, NULL, 10) : 0;
}

Findings trial_causes(Rig *rig, const Trial *trial)
{
    if (trial->was_cut_short)
        return (Findings){0};
    Evidence evidence = {.context = rig->context, .engine = rig->engine, .fails_at = STAGE_BUILD};
    vec_each (word, &trial->argv)
        if (str_starts(*word, "-l"))
            vec_push(rig->arena, &evidence.linked, str_after(*word, "-l"));
    const Diagnostics diagnostics = diagnostics_parse(rig->arena, trial->output);
    const UnresolvedSymbols undefs = verdicts_undefs(rig->arena, &diagnostics);
    pthread_mutex_lock(&rig->engine_lock);
    Findings findings = verdicts(&evidence, &diagnostics);
    const Diagnoses diagnoses = diagnose(&evidence, &undefs);
    pthread_mutex_unlock(&rig->engine_lock);
    vec_each (diagnosis, &diagnoses)
        vec_push(rig->arena, &findings, diagnosis->finding);
    return findings;
}

void trial_report(Rig *rig, Report *report, const Trial *trial, Severity severity,
                  const char *subject, const char *message)
{
    Arena *arena = rig->arena;
    const Findings findings = trial_causes(rig, trial);
    if (!findings.len)
        report_unchecked(report, subject, trial->diagnostic);
    vec_each (cause, &findings) {
        Finding *finding = report_add(report, cause);
        finding->why =
            cause->why ? str_format(arena, "%s: %s", cause->message, cause->why) : cause->message;
        finding->message = message;
        finding->severity = severity;
        finding->file = NULL;
        vec_each (reference, &finding->references)
            reference->file = NULL;
        vec_push(
            arena, &finding->details,
            str_format(arena, "tried: %s", without_scratch(rig, shell_join(arena, &trial->argv))));
    }
}
