/*
 * Explains why a link failed, and looks for a command that works. `link`, `build` and `predict` all
 * use this. One fault may hide another, so it is a loop:
 *
 * 1. Parse the linker's messages. If they are translated, demangled or truncated, run the link
 *    again to get usable ones (trial.c).
 * 2. Read the files that the linker was given (inputs.c), and find the places where a missing
 *    definition could be (search.c).
 * 3. Diagnose the failure (diagnosis.c and undefined.c). The rules in diagnose name the causes and
 *    the fixes. failure.c supplies their evidence, and placement.c words the fixes for the
 *    project's build files.
 * 4. Apply the fixes to the command (fixes.c, flags.c and device_link.c, through revision.c).
 * 5. Run the new command in the scratch directory. If it fails with other messages, go back to step
 *    2.
 *
 * The result is the findings of all attempts, and the last command if it linked. The real linker
 * decides whether a command works. The linker's model is used only to explain a failure.
 */
#include "checks/link/analysis.h"

#include "base/path.h"
#include "checks/link/diagnosis.h"
#include "checks/link/fixes.h"
#include "checks/link/sources.h"
#include "diagnose/attempts.h"

enum { MAX_TRIALS = 12 };

typedef struct {
    const Check *check;
    const LinkRequest *request;
    InputReader reader;
    LinkSearch *search;
    Map moved; /* see fixes_apply() */
    LinkAttempts attempts;
    size_t trials, input_count;
} Analyzer;

static bool try_link(Analyzer *analyzer, const LinkCommand *command, Outcome *outcome)
{
    const Check *check = analyzer->check;
    if (!trial_is_possible(&command->line) || analyzer->trials == MAX_TRIALS)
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

/* Whether MESSAGE is in English, is complete, and has symbol names that are not demangled. */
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

/*
 * Diagnoses one run of the link into FAILURE. Returns false if the command failed before it reached
 * the linker.
 */
static bool diagnose_attempt(Analyzer *analyzer, const CommandLine *line, Diagnostics diagnostics,
                             LinkFailure *failure)
{
    Arena *arena = analyzer->check->arena;
    *failure = (LinkFailure){.arena = arena,
                             .reader = &analyzer->reader,
                             .request = analyzer->request,
                             .line = line,
                             .diagnostics = diagnostics};
    if (!failure->diagnostics.len && line->sources.len)
        return false;
    const LinkInputs inputs = failure->inputs = inputs_read(&analyzer->reader, line);
    if (!analyzer->search) {
        analyzer->input_count = inputs.binaries.len + inputs.job->incompatible.len;
        const BuildHooks *hooks = analyzer->request->hooks;
        analyzer->search = search_create(&analyzer->reader, line, &failure->inputs,
                                         request_project(analyzer->request),
                                         hooks ? hooks->library_dirs(hooks->data) : (Strings){0});
    }
    failure->search = analyzer->search;
    failure_diagnose(failure);
    return true;
}

/* Runs the loop described above. Returns the command that links, or NULL. */
static const char *revise_until_linked(Analyzer *analyzer, LinkCommand command,
                                       const char *messages)
{
    Arena *arena = analyzer->check->arena;
    LinkAttempt attempt = {0};
    for (LinkFailure failure;
         diagnose_attempt(analyzer, &command.line, diagnostics_parse(arena, messages), &failure);) {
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
    const LinkSearch *search = analyzer->search;
    const ProjectFiles *files = &search->files;
    return str_format(
        arena, "Read %s, searched %s%s and %s, and tried %s.",
        str_count(arena, analyzer->input_count, "input"), files->is_cut_short ? "the nearest " : "",
        str_count(arena, files->libraries.len + files->objects.len + files->sources.len,
                  "project file"),
        str_count(arena, search->installed_dirs.len + search->system_dirs.len, "library directory"),
        str_count(arena, analyzer->trials, "link"));
}

/* Diagnoses the symbols that a successful link has left for the loader to miss. */
static void diagnose_unresolved(Analyzer *analyzer)
{
    Arena *arena = analyzer->check->arena;
    Diagnostics diagnostics = {0};
    vec_each (name, analyzer->request->unresolved)
        vec_push(arena, &diagnostics,
                 (Diagnostic){DIAGNOSTIC_UNDEFINED, STAGE_LOAD, .subject = *name});
    LinkFailure failure;
    if (diagnose_attempt(analyzer, analyzer->request->line, diagnostics, &failure))
        vec_push(arena, &analyzer->attempts, (LinkAttempt){.diagnoses = failure.diagnoses});
}

/*
 * Returns the text for a failure without findings. gcc's last line is skipped, since it only says
 * that the linker failed.
 */
static const char *unexplained(Arena *arena, const char *messages)
{
    const char *last = strstr(messages, "\ncollect2: ");
    char *own = str_slice(arena, messages, last ? (size_t)(last - messages) : strlen(messages));
    return *own ? str_format(arena, "no rule explains its failure: %s",
                             outcome_reason(arena, &(Outcome){.out = own, .err = own}))
                : "it gave no message, or does not fail when it is run again";
}

LinkAnalysis link_analyze(const Check *check, const LinkRequest *request)
{
    Analyzer analyzer = {.check = check, .request = request, .reader = input_reader_create(check)};
    const LinkCommand command = {.line = *request->line};
    const char *messages = request->messages;
    LinkAnalysis analysis = {0};
    Outcome again;
    if (request->unresolved) {
        diagnose_unresolved(&analyzer);
    } else {
        if (!is_usable(check->arena, request->line, messages) &&
            try_link(&analyzer, &command, &again) && again.status)
            messages = again.err;
        analysis.command = revise_until_linked(&analyzer, command, messages);
    }
    analysis.findings =
        findings_of_attempts(check->arena, &analyzer.attempts, analysis.command != NULL);
    vec_each (finding, &analysis.findings) {
        const char *source = finding->file && analyzer.search
                                 ? source_of_object(analyzer.search, finding->file)
                                 : NULL;
        finding->source = source ? path_real(check->arena, source) : NULL;
    }
    analysis.failure = unexplained(check->arena, messages);
    analysis.coverage = analyzer.search ? coverage(&analyzer) : NULL;
    analysis.project = analyzer.search ? analyzer.search->project : NULL;
    return analysis;
}
