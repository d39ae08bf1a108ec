/* Chooses how to diagnose each failure of a build, and merges the findings that repeat. */
#include "checks/build/failures.h"

#include "base/path.h"
#include "base/process.h"
#include "checks/build/missing_files.h"
#include "checks/build/recipe_failures.h"
#include "checks/build/step_analysis.h"
#include "report/merge.h"

#include <signal.h>

enum { MAX_RERUNS = 64 };

static const char *disk_space_error(Arena *arena, const BuildFailure *failure)
{
    const char *lack = outcome_disk_full_error(
        &(Outcome){failure->status, .err = str_copy(arena, failure->messages)});
    return lack ? str_format(arena, "it ran out of disk space under TMPDIR: %s", lack) : NULL;
}

/* Returns the reason why FAILURE is not the build's fault, such as a lack of memory, or NULL. */
static const char *external_cause_of(Arena *arena, const BuildFailure *failure)
{
    const char *messages = failure->messages, *lack = disk_space_error(arena, failure);
    if (failure->external_cause || lack)
        return failure->external_cause ? failure->external_cause : lack;
    if (name_matches(messages,
                     "*Killed?signal?terminated* *memory?exhausted* *out?of?memory?alloc*"))
        return "it ran out of memory (see --jobs)";
    return failure->step && failure->status > 128 && failure->status < 128 + NSIG
               ? str_format(arena, "it was ended by a signal: %s", strsignal(failure->status - 128))
               : NULL;
}

static void analyze_step(Failures *failures, const Check *check, const BuildFailure *failure)
{
    Reporter *reporter = failures->reporter;
    const char *title = reporter_title(reporter, failure->step);
    const LinkAnalysis analysis =
        step_analyze(check, failure->step,
                     (LinkRequest){.messages = failure->messages,
                                   .when = failure->is_relink ? NULL : title,
                                   .fails_at = failure->is_relink ? STAGE_LOAD : STAGE_BUILD,
                                   .hooks = reporter->hooks});
    vec_each (finding, &analysis.findings) {
        reporter_adjust_paths(reporter, failure->dir, finding);
        finding->file =
            finding->file ? finding->file : reporter_build_file(reporter, failure->step);
        if (reporter->tree) /* the step did fail, even if the cause is uncertain */
            finding->certainty = CERTAINTY_PROVED;
        report_add(check->report, finding);
    }
    if (!reporter->project)
        reporter->project = analysis.project;
    if (analysis.findings.len)
        return;
    const Finding plain = plain_failure_finding(reporter, failure);
    if (reporter->tree)
        report_add(check->report, &plain);
    else
        report_unchecked(check->report, title, analysis.failure);
}

/*
 * If all errors of a link are about libraries, returns a key for those errors, and otherwise NULL.
 * Links with the same key share one diagnosis.
 */
static const char *library_errors_key(Arena *arena, const BuildFailure *failure)
{
    const Diagnostics diagnostics = diagnostics_parse(arena, failure->messages);
    Strings faults = {0};
    vec_each (diagnostic, &diagnostics) {
        if (!diagnostic->file || file_kind(diagnostic->file) != FILE_LIBRARY)
            return NULL;
        vec_push(arena, &faults,
                 str_format(arena, "%s %s", path_base(diagnostic->file), diagnostic->subject));
    }
    strings_sort_unique(&faults);
    return faults.len ? strings_join(arena, &faults, "\n") : NULL;
}

static Report *copy_report_for(const Failures *failures, const Report *model,
                               const BuildFailure *failure)
{
    Report *report = report_create(model->arena);
    vec_each (finding, &model->findings)
        report_add(report, *finding)->when = reporter_title(failures->reporter, failure->step);
    return report;
}

static Report *analyze(Failures *failures, const BuildFailure *failure)
{
    const Reporter *reporter = failures->reporter;
    Check check = *reporter->check;
    Arena *arena = check.arena;
    const char *external_cause = external_cause_of(arena, failure);
    const char *late_input = failure_late_input(arena, failure);
    const bool is_link = failure->step && step_links(failure->step);
    const char *names = is_link ? library_errors_key(arena, failure) : NULL;
    const Report *model = names ? map_get(&failures->by_library_errors, names) : NULL;
    check.report = report_create(arena);
    if (external_cause) {
        report_unchecked(check.report, failure_title(reporter, failure), external_cause);
    } else if (late_input) {
        const Finding finding = build_order_finding(reporter, failure, late_input);
        report_add(check.report, &finding);
    } else if (!failure->step) {
        const Findings findings = recipe_failure_findings(reporter, failure);
        vec_each (finding, &findings)
            report_add(check.report, finding);
    } else if (model && model->findings.len) {
        return copy_report_for(failures, model, failure);
    } else if ((is_link || !*failure->messages) && failures->reruns++ >= MAX_RERUNS) {
        return NULL;
    } else {
        analyze_step(failures, &check, failure);
        if (names)
            map_put(arena, &failures->by_library_errors, names, check.report);
    }
    return check.report;
}

const Report *failures_analyze(Failures *failures, const BuildFailure *failure)
{
    Report *report = map_get(&failures->reports, failure->key);
    if (!report && (report = analyze(failures, failure)))
        map_put(report->arena, &failures->reports, failure->key, report);
    return report;
}

/* Merges duplicates: one fault fails every link with a library, or every compile with a flag. */
static void add_once(const Check *check, Map *known, const Finding *finding)
{
    Arena *arena = check->arena;
    const bool is_in_text = finding->cause == CAUSE_COMPILE_ERROR && finding->line;
    const bool is_in_flags =
        finding->cause == CAUSE_GPU_ARCHITECTURE || finding->cause == CAUSE_NOT_INSTALLED;
    const char *key = str_format(arena, "%d %d %s\n%s\n%s", (int)finding->severity,
                                 (int)finding->cause, is_in_text ? finding->why : finding->message,
                                 finding->fixes.len ? finding->fixes.at[0].text : "",
                                 finding->line && !is_in_flags
                                     ? str_format(arena, "%s:%u", finding->file, finding->line)
                                     : "");
    Finding *first = map_get(known, key);
    if (!first)
        map_put(arena, known, key, report_add(check->report, finding));
    else
        finding_add_affected(arena, first, finding);
}

static void report_failure(const Check *check, Map *known, const Report *own, FailureImpact impact)
{
    vec_each (each, &own->findings) {
        Finding finding = **each;
        if (impact == FAILURE_TOLERATED && finding.severity == SEVERITY_ERROR) {
            finding.severity = SEVERITY_WARNING;
            vec_push(check->arena, &finding.details, "the build went on without this step");
        }
        add_once(check, known, &finding);
    }
    vec_each (item, &own->unchecked)
        report_unchecked(check->report, item->what, item->why);
}

void failures_report(Failures *failures, const BuildFailures *list)
{
    const Check *check = failures->reporter->check;
    Map known = {0};
    size_t left = 0;
    /* Once the disk is full, a truncated file can make any other step fail in any way. */
    const char *lack = NULL;
    vec_each (failure, list)
        lack = lack ? lack : disk_space_error(check->arena, *failure);
    vec_each (failure, list) {
        (*failure)->external_cause = (*failure)->external_cause ? (*failure)->external_cause : lack;
        const Report *own = failures_analyze(failures, *failure);
        if (own)
            report_failure(check, &known, own, (*failure)->impact);
        left += !own;
    }
    if (left)
        report_unchecked(check->report, str_count(check->arena, left, "more failed step"),
                         str_format(check->arena, "the limit is %d for one build", MAX_RERUNS));
}
