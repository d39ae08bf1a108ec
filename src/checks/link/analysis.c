/* One fault may hide another, so this goes round: diagnose the failure, change the command, try. */
#include "checks/link/analysis.h"

#include "checks/link/fixes.h"
#include "diagnose/attempts.h"

enum { MOST_TRIALS = 12 };

typedef struct {
    const Check *check;
    InputReader reader;
    Nearby *nearby;
    Map moved; /* see fixes_apply() */
    LinkAttempts attempts;
    size_t trials, input_count;
} Analyzer;

static bool try_link(Analyzer *analyzer, const LinkCommand *command, Outcome *outcome)
{
    const Check *check = analyzer->check;
    if (!trial_is_possible(&command->line) || analyzer->trials == MOST_TRIALS)
        return false;
    Error error;
    analyzer->trials++;
    if (trial_link(check->context, command, outcome, &error))
        return true;
    report_unchecked(check->report, "a trial link", str_copy(check->arena, error.text));
    return false;
}

static bool names_a_symbol(const Diagnostic *diagnostic)
{
    const DiagnosticKind kind = diagnostic->kind;
    return kind == DIAGNOSTIC_UNDEFINED || kind == DIAGNOSTIC_UNDEFINED_DEVICE ||
           kind == DIAGNOSTIC_DUPLICATE || kind == DIAGNOSTIC_HIDDEN ||
           kind == DIAGNOSTIC_DSO_MISSING || kind == DIAGNOSTIC_NOT_PIC;
}

/* Whether the message is in English, complete, and has names as the objects have them. */
static bool is_usable(Arena *arena, const CommandLine *line, const char *message)
{
    const Diagnostics diagnostics = diagnostics_parse(arena, message);
    vec_each (diagnostic, &diagnostics)
        if (names_a_symbol(diagnostic) && strpbrk(diagnostic->subject, "(:<[ "))
            return false;
    if (!diagnostics.len) /* a source that does not compile would only fail again */
        return line->sources.len && strstr(message, "error") && !strstr(message, "collect2");
    return !strstr(message, "too many errors");
}

/* False if the command failed before it came to link. */
static bool diagnose_attempt(Analyzer *analyzer, const CommandLine *line, const char *messages,
                             LinkFailure *failure)
{
    Arena *arena = analyzer->check->arena;
    *failure = (LinkFailure){.arena = arena,
                             .reader = &analyzer->reader,
                             .line = line,
                             .diagnostics = diagnostics_parse(arena, messages)};
    if (!failure->diagnostics.len && line->sources.len)
        return false;
    failure->inputs = inputs_read(&analyzer->reader, line);
    if (!analyzer->nearby) {
        analyzer->nearby = nearby_create(&analyzer->reader, line, &failure->inputs);
        analyzer->input_count = failure->inputs.binaries.len + failure->inputs.job->unfit.len;
    }
    failure->nearby = analyzer->nearby;
    failure_diagnose(failure);
    return true;
}

/* The command that links, or NULL. */
static const char *revise_until_linked(Analyzer *analyzer, LinkCommand command,
                                       const char *messages)
{
    Arena *arena = analyzer->check->arena;
    LinkAttempt attempt = {0};
    for (LinkFailure failure; diagnose_attempt(analyzer, &command.line, messages, &failure);) {
        attempt.diagnoses = failure.diagnoses;
        vec_push(arena, &analyzer->attempts, attempt);
        Revision revision = revision_start(arena, &command);
        fixes_apply(&failure, &revision, &analyzer->moved);
        if (!revision.has_changes)
            break;
        attempt.was_rearranged |= revision.rearranges;
        attempt.was_guessed |= revision.is_guess;
        command = revision_finish(&revision);
        Outcome outcome;
        if (!try_link(analyzer, &command, &outcome))
            break;
        if (outcome.status == 0)
            return link_command_text(arena, &command);
        if (str_eq(outcome.err, messages))
            break;
        messages = outcome.err;
    }
    return NULL;
}

static const char *coverage(const Analyzer *analyzer)
{
    Arena *arena = analyzer->check->arena;
    const Nearby *nearby = analyzer->nearby;
    const ProjectFiles *project = &nearby->project;
    return str_format(
        arena, "Read %s, searched %s%s and %s, and tried %s.",
        str_count(arena, analyzer->input_count, "input"),
        project->is_cut_short ? "the nearest " : "",
        str_count(arena, project->libraries.len + project->objects.len + project->sources.len,
                  "project file"),
        str_count(arena, nearby->installed_dirs.len + nearby->system_dirs.len, "library folder"),
        str_count(arena, analyzer->trials, "link"));
}

LinkAnalysis link_analyze(const Check *check, const CommandLine *line, const char *messages)
{
    Analyzer analyzer = {.check = check, .reader = input_reader_create(check)};
    const LinkCommand command = {.line = *line};
    Outcome again;
    if (!is_usable(check->arena, line, messages) && try_link(&analyzer, &command, &again) &&
        again.status)
        messages = again.err;
    LinkAnalysis analysis = {.command = revise_until_linked(&analyzer, command, messages)};
    analysis.findings =
        findings_of_attempts(check->arena, &analyzer.attempts, analysis.command != NULL);
    analysis.coverage = analyzer.nearby ? coverage(&analyzer) : NULL;
    return analysis;
}
