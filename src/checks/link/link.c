/*
 * Runs the user's command as it is. No file is read unless the command fails, so a working link
 * costs almost nothing. analysis.c explains a failure.
 */
#include "checks/link/link.h"

#include "base/process.h"
#include "checks/link/analysis.h"

#include <fcntl.h>
#include <unistd.h>

/*
 * Unless IS_TRANSPARENT, the command's standard output goes to standard error, to keep it out of
 * the report.
 */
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

/* Returns why a failure cannot be analyzed, or NULL. */
static const char *why_not_analyzable(Arena *arena, const CommandLine *line, const Outcome *failure)
{
    const char *lack = outcome_disk_full_error(failure);
    if (lack)
        return str_format(arena, "it ran out of disk space: %s", lack);
    if (line->is_past_limits)
        return str_format(arena,
                          "its response files exceed the limit of %d files, %d levels or %d MiB",
                          MAX_RESPONSE_FILES, MAX_RESPONSE_FILE_DEPTH, RESPONSE_FILES_LIMIT_MIB);
    return NULL;
}

static void report_analysis(Report *report, const LinkAnalysis *analysis)
{
    vec_each (finding, &analysis->findings)
        report_add(report, finding);
    report->coverage = analysis->coverage;
    report->remedy_lead = "This command links:";
    report->remedy = analysis->command;
    json_object_set_new(report->extra, "mended_command",
                        report_json_text(report, analysis->command));
}

bool check_link(const Check *check, const Strings *argv, bool is_transparent, int *status,
                Error *error)
{
    const CommandLine line = command_parse(check->arena, argv, ".");
    const bool is_link = line.action == ACTION_LINK || line.action == ACTION_DEVICE_LINK;
    if (is_transparent && !is_link)
        return process_exec(check->context, *argv, error);
    Outcome outcome;
    json_object_set_new(check->report->extra, "mended_command", json_null());
    if (!run_as_given(check, argv, is_transparent, &outcome, error))
        return false;
    *status = outcome.status;
    if (!outcome.status)
        return true;
    const char *why = why_not_analyzable(check->arena, &line, &outcome);
    if (why) {
        report_unchecked(check->report, argv->at[0], why);
        return true;
    }
    const LinkAnalysis analysis =
        is_link && !outcome.signal
            ? link_analyze(check, &(LinkRequest){&line, .messages = outcome.err})
            : (LinkAnalysis){0};
    if (analysis.findings.len) {
        report_analysis(check->report, &analysis);
        return true;
    }
    /* In transparent mode, the command's own message is already in the build's log. */
    if (!is_transparent)
        report_unchecked(
            check->report, argv->at[0],
            analysis.failure
                ? analysis.failure
                : str_format(check->arena, "%s: %s",
                             is_link ? "it failed" : "it failed, and it is not a link command",
                             outcome_reason(check->arena, &outcome)));
    return true;
}
