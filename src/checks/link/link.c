/*
 * The real linker's verdict stands, and nothing is read until it has failed. Faults come in layers,
 * so the diagnosis goes in rounds: explain the failure, change the command, try it.
 */
#include "checks/link/link.h"

#include "checks/link/summary.h"
#include "checks/link/trial.h"

#include <fcntl.h>
#include <unistd.h>

enum { MOST_TRIALS = 12 };

typedef struct {
    const Check *check;
    Shelf shelf;
    Nearby nearby;
    Strings moved;
    Rounds rounds;
    size_t trials;
} Case;

static bool run_as_given(const Check *check, const Strings *argv, bool is_transparent,
                         Outcome *outcome, Error *error)
{
    const int report_stream = is_transparent ? -1 : fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    if (report_stream >= 0)
        dup2(STDERR_FILENO, STDOUT_FILENO);
    const bool ran = process_run(check->context, check->arena,
                                 &(Process){.argv = *argv, .transparent = true}, outcome, error);
    if (report_stream >= 0) {
        dup2(report_stream, STDOUT_FILENO);
        close(report_stream);
    }
    return ran;
}

static bool try_link(Case *inquiry, const Line *line, Outcome *outcome)
{
    Error error;
    inquiry->trials++;
    if (trial_link(inquiry->check->context, line, outcome, &error))
        return true;
    report_unchecked(inquiry->check->report, "a trial link",
                     str_copy(inquiry->check->arena, error.text));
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
static bool is_usable(Arena *arena, const Line *line, const char *message)
{
    const Diagnostics diagnostics = diagnostics_parse(arena, message);
    vec_each (diagnostic, &diagnostics)
        if (names_a_symbol(diagnostic) && strpbrk(diagnostic->subject, "(:<[ "))
            return false;
    if (!diagnostics.len) /* a source that does not compile would only fail again */
        return line_find(line, SOURCE_FILES) && strstr(message, "error") &&
               !strstr(message, "collect2");
    return !strstr(message, "too many errors");
}

static const Round *examine(Case *inquiry, const Line *line, const char *message)
{
    Arena *arena = inquiry->check->arena;
    Inputs *inputs = arena_new(arena, Inputs);
    Round *round = arena_new(arena, Round);
    *round = (Round){.arena = arena,
                     .check = inquiry->check,
                     .line = line,
                     .inputs = inputs,
                     .nearby = &inquiry->nearby,
                     .moved = &inquiry->moved,
                     .diagnostics = diagnostics_parse(arena, message),
                     .next = line_copy(arena, line)};
    if (!round->diagnostics.len && line_find(line, SOURCE_FILES)) /* it does not compile */
        return round;
    *inputs = inputs_read(&inquiry->shelf, line);
    nearby_survey(&inquiry->nearby, line, inputs);
    examine_libraries(round);
    examine_needed(round);
    examine_device_code(round);
    examine_symbols(round);
    mend_flags(round);
    round_add_verdicts(round);
    examine_architectures(round);
    examine_compiles(round);
    examine_duplicates(round);
    return round;
}

/* The command that links, or NULL. */
static const char *mend_in_rounds(Case *inquiry, const Line *line, const char *message)
{
    Arena *arena = inquiry->check->arena;
    for (;;) {
        const Round *round = examine(inquiry, line, message);
        Outcome outcome;
        vec_push(arena, &inquiry->rounds, round);
        if (!round->is_mended || !trial_is_possible(line) || inquiry->trials >= MOST_TRIALS ||
            !try_link(inquiry, &round->next, &outcome))
            return NULL;
        if (outcome.status == 0)
            return line_text(arena, &round->next);
        if (str_eq(outcome.err, message))
            return NULL;
        line = &round->next;
        message = outcome.err;
    }
}

static const char *coverage(const Case *inquiry)
{
    Arena *arena = inquiry->check->arena;
    const Nearby *nearby = &inquiry->nearby;
    const Inputs *inputs = inquiry->rounds.at[0]->inputs;
    return str_format(
        arena, "Read %s, searched %s%s and %s, and tried %s.",
        str_count(arena, inputs->usable.len + inputs->unfit.len, "input"),
        nearby->project.is_cut_short ? "the nearest " : "",
        str_count(arena,
                  nearby->project.libraries.len + nearby->project.objects.len +
                      nearby->project.sources.len,
                  "project file"),
        str_count(arena, nearby->installed_dirs.len + nearby->system_dirs.len, "library folder"),
        str_count(arena, inquiry->trials, "link"));
}

/* False if no rule explains it. */
static bool diagnose_failure(const Check *check, const Line *line, const Outcome *failure)
{
    Report *report = check->report;
    Case inquiry = {check, .shelf = {.check = check}};
    inquiry.nearby.shelf = &inquiry.shelf;
    Outcome again;
    const bool is_repeated = !is_usable(check->arena, line, failure->err) &&
                             trial_is_possible(line) && try_link(&inquiry, line, &again) &&
                             again.status;
    const char *mended = mend_in_rounds(&inquiry, line, is_repeated ? again.err : failure->err);
    summarize_rounds(report, &inquiry.rounds, mended != NULL);
    if (!report->findings.len)
        return false;
    report->coverage = coverage(&inquiry);
    report->remedy_lead = "This command links:";
    report->remedy = mended;
    json_object_set_new(report->extra, "mended_command", report_json_text(report, mended));
    return true;
}

/* Why a failure cannot be looked into, or NULL. */
static const char *obstacle(Arena *arena, const Line *line, const Outcome *failure)
{
    const char *lack = outcome_lack_of_room(failure);
    if (lack)
        return str_format(arena, "it ran out of room: %s", lack);
    if (line->is_past_limits)
        return str_format(arena,
                          "its response files pass the limit of %d files, %d levels or %d MiB",
                          MOST_RESPONSE_FILES, DEEPEST_RESPONSE_FILE, RESPONSE_FILES_LIMIT_MIB);
    return NULL;
}

/* gcc's last line only says that the linker failed. */
static const char *own_diagnostic(Arena *arena, Outcome outcome)
{
    const char *last = strstr(outcome.err, "\ncollect2: ");
    outcome.err = last ? str_slice(arena, outcome.err, (size_t)(last - outcome.err)) : outcome.err;
    return outcome_reason(arena, &outcome);
}

bool check_link(const Check *check, const Strings *argv, bool is_transparent, int *status,
                Error *error)
{
    const Line line = line_parse(check->arena, argv);
    const bool is_link = line_is_link(&line);
    if (is_transparent && !is_link)
        return process_become(check->context, *argv, error);
    Outcome outcome;
    json_object_set_new(check->report->extra, "mended_command", json_null());
    if (!run_as_given(check, argv, is_transparent, &outcome, error))
        return false;
    *status = outcome.status;
    const char *why = outcome.status ? obstacle(check->arena, &line, &outcome) : NULL;
    if (why) {
        report_unchecked(check->report, argv->at[0], why);
        return true;
    }
    if (!outcome.status || (is_link && !outcome.signal && diagnose_failure(check, &line, &outcome)))
        return true;
    /* In a build's log, the command's own message is there already. */
    if (!is_transparent)
        report_unchecked(
            check->report, argv->at[0],
            str_format(check->arena, "%s: %s",
                       is_link ? "no rule explains its failure" : "it is no link, and it failed",
                       own_diagnostic(check->arena, outcome)));
    return true;
}
