/*
 * Searches for a configure command (a "line") whose build passes, starting from the user's line.
 *
 * 1. attempt.c runs a line and predicts its build. It returns the errors, each with a list of
 *    remedies, which are configure arguments that may fix it.
 * 2. The next line is the best line so far, plus the first untried remedy for each error. A flag
 *    that disables a component is added only after the remedies that would keep it are used up.
 * 3. If the new line gets at least as far, it becomes the best line, keeping only the changes whose
 *    errors went away. If several changes together make things worse, later rounds try one at a
 *    time.
 * 4. The search ends when there is nothing left to try, or after MAX_ROUNDS.
 *
 * The report has the errors of the user's line, the best line, and the reason for each change. The
 * search is greedy because each attempt costs a whole configure step.
 */
#include "checks/predict/configure_search/search.h"

#include "base/map.h"
#include "base/shell.h"
#include "checks/predict/configure_search/attempt.h"
#include "project/options.h"

enum { MAX_ROUNDS = 8 };

typedef struct {
    Strings words;
    Finding *finding; /* the error that it should fix; NULL at first if it disables a part */
} LineChange;

typedef VEC(LineChange) LineChanges;

typedef struct {
    const Check *check;
    Arena *arena;
    ConfigureAttempt best;
    ConfigureLine line; /* the best line, without the changes that did not help */
    LineChanges accepted;
    Map tried;
    bool is_one_at_a_time; /* set once several changes together have made things worse */
    unsigned rounds;
    size_t own_error_count; /* the errors of the user's line, which come first in the report */
} LineSearch;

static bool has_finding(const Report *report, const Finding *sought)
{
    vec_each (each, &report->findings) {
        const Finding *finding = *each;
        if (finding->severity == sought->severity && finding->cause == sought->cause &&
            str_eq(finding->message, sought->message) &&
            str_compare(finding->file, sought->file) == 0 &&
            (finding->cause != CAUSE_FEATURE_DROPPED ||
             str_compare(finding->why, sought->why) == 0))
            return true;
    }
    return false;
}

static const char *key_of(Arena *arena, const Strings *words)
{
    return strings_join(arena, words, "\n");
}

static bool sets_same_option(Arena *arena, const LineChanges *changes, const Strings *words)
{
    vec_each (change, changes)
        vec_each (earlier, &change->words)
            vec_each (word, words)
                if (str_eq(configure_option_name(arena, *earlier),
                           configure_option_name(arena, *word)))
                    return true;
    return false;
}

static const Fix *untried_remedy(const LineSearch *self, const AttemptError *error)
{
    vec_each (remedy, &error->remedies)
        if (!map_has(&self->tried, key_of(self->arena, &remedy->words)))
            return remedy;
    return NULL;
}

/* Returns the advised flags that disable parts, which are those that are not a remedy. */
static Strings flags_that_leave_out(const LineSearch *self)
{
    Strings flags = {0};
    vec_each (flag, &self->best.report->configure_flags) {
        bool is_remedy = strings_contain(&self->line.arguments, *flag);
        vec_each (error, &self->best.errors)
            vec_each (remedy, &error->remedies)
                is_remedy |= strings_contain(&remedy->words, *flag);
        if (!is_remedy)
            vec_push(self->arena, &flags, *flag);
    }
    return flags;
}

static LineChanges next_changes(const LineSearch *self)
{
    Arena *arena = self->arena;
    LineChanges changes = {0};
    bool has_components = false, may_keep_component = false;
    vec_each (error, &self->best.errors) {
        const Fix *remedy = untried_remedy(self, error);
        has_components |= error->finding->component != NULL;
        may_keep_component |= remedy && error->finding->component;
        if (remedy && !sets_same_option(arena, &changes, &remedy->words))
            vec_push(arena, &changes, (LineChange){remedy->words, error->finding});
    }
    const Strings flags = flags_that_leave_out(self);
    if (flags.len && (!changes.len || (has_components && !may_keep_component)) &&
        !map_has(&self->tried, key_of(arena, &flags)))
        vec_push(arena, &changes, (LineChange){flags, NULL});
    if (self->is_one_at_a_time && changes.len)
        changes.len = 1;
    return changes;
}

static ConfigureLine line_with_changes(Arena *arena, ConfigureLine line, const LineChanges *changes)
{
    vec_each (change, changes)
        line = configure_line_with(arena, &line, &change->words);
    return line;
}

static bool is_regression(const ConfigureAttempt *before, const ConfigureAttempt *after)
{
    vec_each (error, &after->errors)
        if (error->finding->cause == CAUSE_STUB_RUNPATH &&
            !has_finding(before->report, error->finding))
            return true;
    /* A step that dropped a feature skipped its tests, so stopping at one of them is progress. */
    if (after->result == ATTEMPT_STOPPED && before->result <= ATTEMPT_DROPPED_FEATURE)
        return before->result == ATTEMPT_STOPPED && after->test_count < before->test_count;
    return after->result < before->result;
}

/* Returns the first error that ATTEMPT no longer has and that had no remedy left, or NULL. */
static Finding *error_left_out(const LineSearch *self, const ConfigureAttempt *attempt)
{
    vec_each (error, &self->best.errors)
        if (!has_finding(attempt->report, error->finding) && !untried_remedy(self, error))
            return error->finding;
    return NULL;
}

static LineChanges helpful_changes(const LineSearch *self, const LineChanges *changes,
                                   const ConfigureAttempt *attempt)
{
    LineChanges helpful = {0};
    vec_each (change, changes) {
        Finding *finding = change->finding ? change->finding : error_left_out(self, attempt);
        if (attempt->result == ATTEMPT_PASSED && !finding)
            finding = self->best.errors.at[0].finding;
        if (finding && !has_finding(attempt->report, finding))
            vec_push(self->arena, &helpful, (LineChange){change->words, finding});
    }
    return helpful;
}

static Strings added_words(const LineSearch *self)
{
    Strings words = {0};
    vec_each (change, &self->accepted)
        vec_each (word, &change->words)
            if (strings_contain(&self->line.arguments, *word))
                strings_add_once(self->arena, &words, *word);
    return words;
}

/* Copies the findings of FROM that the report lacks: only the errors, or only the others. */
static void report_new_findings(const LineSearch *self, const Report *from, bool wants_errors)
{
    Report *report = self->check->report;
    const Strings added = added_words(self);
    vec_each (finding, &from->findings) {
        if (((*finding)->severity == SEVERITY_ERROR) != wants_errors ||
            has_finding(report, *finding))
            continue;
        vec_push(self->arena, &report->findings, *finding);
        if (added.len && wants_errors)
            vec_push(self->arena, &(*finding)->details,
                     str_format(self->arena, "it appears once the configure line has %s",
                                shell_join(self->arena, &added)));
    }
}

static void accept(LineSearch *self, const LineChanges *helpful, const ConfigureAttempt *attempt)
{
    Arena *arena = self->arena;
    vec_each (change, helpful) {
        bool is_listed = false;
        vec_each (fix, &change->finding->fixes)
            is_listed |= str_eq(key_of(arena, &fix->words), key_of(arena, &change->words));
        if (!is_listed)
            fixes_add(arena, &change->finding->fixes,
                      (Fix){FIX_CONFIGURE_WITH, true, .words = change->words,
                            .text = str_format(arena, "or configure with %s, which was tried",
                                               shell_join(arena, &change->words))});
        vec_push(arena, &self->accepted, *change);
    }
    self->line = line_with_changes(arena, self->line, helpful);
    self->best = *attempt;
    report_new_findings(self, attempt->report, true);
}

static void try_changes(LineSearch *self, const PredictRequest *request, const LineChanges *changes)
{
    Arena *arena = self->arena;
    const ConfigureLine line = line_with_changes(arena, self->line, changes);
    ConfigureAttempt attempt;
    Error error;
    self->rounds++;
    context_trace(self->check->context, "round %u: %s", self->rounds,
                  configure_line_text(arena, &line));
    const bool has_run = attempt_line(self->check, request, &line, &attempt, &error);
    const bool is_worse = !has_run || is_regression(&self->best, &attempt);
    const LineChanges helpful =
        is_worse ? (LineChanges){0} : helpful_changes(self, changes, &attempt);
    vec_each (each, &attempt.errors)
        context_trace(self->check->context, "round %u: %s", self->rounds, each->finding->message);
    if (is_worse && changes->len > 1) {
        self->is_one_at_a_time = true;
        return;
    }
    vec_each (change, changes)
        map_add(arena, &self->tried, key_of(arena, &change->words));
    if (helpful.len)
        accept(self, &helpful, &attempt);
}

static const char *reason_of(Arena *arena, const Finding *finding)
{
    return finding->cause == CAUSE_FEATURE_DROPPED && finding->why
               ? str_format(arena, "%s: %.*s", finding->message, (int)strcspn(finding->why, ":"),
                            finding->why)
               : finding->message;
}

static void report_changes(const LineSearch *self)
{
    Arena *arena = self->arena;
    Report *report = self->check->report;
    json_t *changes = json_array();
    vec_each (change, &self->accepted) {
        const char *reason = reason_of(arena, change->finding);
        vec_push(arena, &report->remedy_reasons,
                 (Fact){shell_join(arena, &change->words), .text = reason});
        json_array_append_new(changes, json_pack("{so so}", "words",
                                                 report_json_texts(report, &change->words),
                                                 "reason", report_json_text(report, reason)));
    }
    json_object_set_new(report->extra, "configure_changes", changes);
    report->configure_flags = added_words(self);
}

static const char *lead_for(const LineSearch *self)
{
    if (self->best.result != ATTEMPT_PASSED)
        return "No line that was tried passes. This one gets furthest, and leaves the other errors:";
    return self->best.report->unchecked.len
               ? "This line configures, and no error is found in what could be checked of its build:"
               : "This line configures, and its build passes:";
}

static const char *coverage(const LineSearch *self)
{
    const char *title = configure_title(self->line.kind), *build = self->best.report->coverage;
    if (self->best.result == ATTEMPT_UNCHECKED)
        return "The build was not predicted.";
    return str_format(
        self->arena, "Tried %s. %s",
        str_count(self->arena, self->rounds, str_format(self->arena, "%s line", title)),
        build ? build : "The build was not predicted.");
}

/* Errors that only an intermediate line had become warnings, since the user will not see them. */
static void demote_fixed_errors(const LineSearch *self)
{
    const Report *report = self->check->report;
    for (size_t i = self->own_error_count; i < report->findings.len; i++)
        if (!has_finding(self->best.report, report->findings.at[i]))
            report->findings.at[i]->severity = SEVERITY_WARNING;
}

static void conclude(const LineSearch *self)
{
    Report *report = self->check->report;
    const Report *last = self->best.report;
    const char *command = self->accepted.len ? configure_line_text(self->arena, &self->line) : NULL;
    demote_fixed_errors(self);
    report_new_findings(self, last, false);
    vec_each (item, &last->unchecked)
        report_unchecked(report, item->what, item->why);
    report->passed = last->passed;
    json_object_update(report->extra, last->extra);
    json_object_set_new(
        report->extra, "mended_command",
        report_json_text(report, self->best.result == ATTEMPT_PASSED ? command : NULL));
    report_changes(self);
    report->coverage = coverage(self);
    report->remedy_lead = lead_for(self);
    report->remedy = command;
}

bool predict_with_configure(const Check *check, const PredictRequest *request, Error *error)
{
    LineSearch self = {check, check->arena, .rounds = 1};
    if (!configure_line_for(check->context, request->dir, &request->configure_args, &self.line,
                            error) ||
        !attempt_line(check, request, &self.line, &self.best, error))
        return false;
    report_new_findings(&self, self.best.report, true);
    self.own_error_count = check->report->findings.len;
    PredictRequest trial = *request;
    trial.is_trial = true;
    for (LineChanges changes;
         !request->skips_search && self.rounds < MAX_ROUNDS && (changes = next_changes(&self)).len;)
        try_changes(&self, &trial, &changes);
    conclude(&self);
    return true;
}
