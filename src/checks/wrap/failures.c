/*
 * A failed step is diagnosed at once, since pip and its like remove their folders on the way out.
 * Whether it matters shows only later, in how the processes above it end: a build also runs steps
 * to see whether they work.
 */
#include "checks/wrap/failures.h"

#include "checks/wrap/tracer.h"

#include <signal.h>
#include <unistd.h>

enum { MOST_ANALYSES_WHILE_BUILDING = 32, MOST_ANALYSES = 64, MOST_REPEATS_NAMED = 8 };

typedef struct {
    bool has_succeeded;
} ProcessEnd;

struct FailedStep {
    const BuildStep *step;
    int status;
    VEC(const ProcessEnd *) ancestors; /* its parent first */
    bool is_logged;                    /* its messages went to a file that the user does not see */
    Report *report;                    /* NULL until it is analysed */
};

static const char *key_of(Arena *arena, pid_t pid)
{
    return str_format(arena, "%d", (int)pid);
}

static const char *key_of_step(Arena *arena, const BuildStep *step)
{
    return *step->output
               ? step->output
               : str_format(arena, "%s %s", step->dir, strings_join(arena, &step->argv, " "));
}

Failures failures_create(const Check *check)
{
    return (Failures){check, .own_messages = {traced_link(check->arena, getpid(), "fd/1"),
                                              traced_link(check->arena, getpid(), "fd/2")}};
}

static void analyze(Failures *failures, FailedStep *failed)
{
    Check check = *failures->check;
    failed->report = check.report = report_create(check.arena);
    const char *title = step_title(check.arena, failed->step);
    if (failed->status > 128 && failed->status < 128 + NSIG) {
        report_unchecked(check.report, title,
                         str_format(check.arena, "it was ended by a signal: %s",
                                    strsignal(failed->status - 128)));
        return;
    }
    failures->analyses++;
    const LinkAnalysis analysis = step_analyze(&check, failed->step, NULL);
    vec_each (finding, &analysis.findings)
        report_add(check.report, finding);
    if (!analysis.findings.len)
        report_unchecked(check.report, title, analysis.failure);
    if (!failures->project)
        failures->project = analysis.project;
}

void failures_add(Failures *failures, const BuildStep *step, int status)
{
    Arena *arena = failures->check->arena;
    if (map_get(&failures->by_output, key_of_step(arena, step)))
        return;
    FailedStep *failed = arena_new(arena, FailedStep);
    *failed = (FailedStep){step, status,
                           .is_logged = *step->messages == '/' &&
                                        !str_eq(step->messages, failures->own_messages[0]) &&
                                        !str_eq(step->messages, failures->own_messages[1])};
    map_put(arena, &failures->by_output, key_of_step(arena, step), failed);
    for (pid_t pid = step->pid; (pid = traced_parent(arena, pid)) > 1 && pid != getpid();) {
        MapEntry *entry = map_entry(arena, &failures->ancestors, key_of(arena, pid));
        entry->value = entry->value ? entry->value : arena_new(arena, ProcessEnd);
        vec_push(arena, &failed->ancestors, entry->value);
    }
    /* A configure script of the project's own logs hundreds of failures that mean nothing. */
    if (!failed->is_logged && failures->analyses < MOST_ANALYSES_WHILE_BUILDING)
        analyze(failures, failed);
}

void failures_cancel(Failures *failures, const BuildStep *step)
{
    MapEntry *entry = map_find(&failures->by_output, step->output, strlen(step->output));
    if (entry)
        entry->value = NULL;
}

void failures_note_end(Failures *failures, pid_t pid, int status)
{
    if (!failures->ancestors.entries.len)
        return;
    const char *key = key_of(failures->check->arena, pid);
    MapEntry *entry = map_find(&failures->ancestors, key, strlen(key));
    if (entry && entry->value) {
        ((ProcessEnd *)entry->value)->has_succeeded = status == 0;
        entry->value = NULL;
    }
}

typedef enum {
    FAILURE_EXPECTED,  /* the step was a test of what works */
    FAILURE_TOLERATED, /* what ran it went on regardless */
    FAILURE_FATAL,
} FailureWeight;

static FailureWeight weight_of(const FailedStep *failed)
{
    bool was_survived = false;
    vec_each (ancestor, &failed->ancestors)
        was_survived |= (*ancestor)->has_succeeded;
    if (step_inputs_were_removed(failed->step) && (was_survived || failed->is_logged))
        return FAILURE_EXPECTED;
    if (failed->is_logged && str_eq(failed->step->messages, "/dev/null") && failed->ancestors.len)
        return FAILURE_EXPECTED;
    if (failed->is_logged && was_survived)
        return FAILURE_EXPECTED;
    /* A make that failed is no less so for a `| tee` behind it. */
    return was_survived && failed->ancestors.at[0]->has_succeeded ? FAILURE_TOLERATED
                                                                  : FAILURE_FATAL;
}

/* One fault fails every program that links the library, and every source that has the flag. */
static void add_once(const Failures *failures, Map *known, const Finding *finding)
{
    Arena *arena = failures->check->arena;
    const char *key =
        str_format(arena, "%d %d %s\n%s\n%s", (int)finding->severity, (int)finding->cause,
                   finding->message, finding->fixes.len ? finding->fixes.at[0].text : "",
                   finding->line ? str_format(arena, "%s:%u", finding->file, finding->line) : "");
    Finding *first = map_get(known, key);
    if (!first)
        map_put(arena, known, key, report_add(failures->check->report, finding));
    else if (finding->when && first->details.len < MOST_REPEATS_NAMED)
        strings_add_once(arena, &first->details, str_format(arena, "also when %s", finding->when));
}

static void report_step(const Failures *failures, Map *known, const FailedStep *failed,
                        FailureWeight weight)
{
    const Check *check = failures->check;
    vec_each (each, &failed->report->findings) {
        Finding finding = **each;
        if (weight == FAILURE_TOLERATED && finding.severity == SEVERITY_ERROR) {
            finding.severity = SEVERITY_WARNING;
            vec_push(check->arena, &finding.details, "the build went on without this step");
        }
        add_once(failures, known, &finding);
    }
    vec_each (item, &failed->report->unchecked)
        report_unchecked(check->report, item->what, item->why);
}

size_t failures_report(Failures *failures)
{
    Arena *arena = failures->check->arena;
    Map known = {0};
    size_t count = 0, left = 0;
    vec_each (entry, &failures->by_output.entries) {
        FailedStep *failed = entry->value;
        const FailureWeight weight = failed ? weight_of(failed) : FAILURE_EXPECTED;
        if (weight == FAILURE_EXPECTED)
            continue;
        count++;
        if (!failed->report && failures->analyses < MOST_ANALYSES)
            analyze(failures, failed);
        if (failed->report)
            report_step(failures, &known, failed, weight);
        left += !failed->report;
    }
    if (left)
        report_unchecked(failures->check->report, str_count(arena, left, "more failed step"),
                         str_format(arena, "the limit is %d for one build", MOST_ANALYSES));
    return count;
}
