/*
 * Builds a patch from the findings of `predict` or `build`, in rounds:
 *
 * 1. changes.c collects edits for the current findings. Sources are ported by port.c.
 * 2. A trial predicts the tree again, with those edits applied in the private view.
 * 3. If the trial breaks something that worked, half of the changes are tried alone, until the
 *    harmful change is found and rejected. A change whose fault remains is rejected too.
 * 4. Otherwise the changes join the patch, and the trial's findings start the next round.
 *
 * A new fault that a change uncovers is no reason to reject the change. The next round fixes it, or
 * the report lists it as remaining. Since every edit has passed a trial, the code that proposes
 * edits can rely on simple heuristics.
 */
#include "checks/patch/patch.h"

#include "base/escape.h"
#include "checks/patch/changes.h"

enum { MAX_TRIALS = 24 };

typedef struct {
    const Check *check;
    Arena *arena;
    const PredictRequest *request;
    Project *project;
    unsigned trials;
    Patch patch;            /* the changes accepted so far */
    Strings titles;         /* their descriptions */
    const Report *findings; /* the source of the next changes */
    const Report *before;   /* the prediction with `patch` applied */
    Map rejected;           /* the keys of the rejected changes */
    FindingList unfixed;    /* the findings that they should have fixed */
} Patcher;

static const Report *predict_with(Patcher *patcher, const Patch *patch)
{
    Check check = *patcher->check;
    check.report = report_create(check.arena);
    PredictRequest request = *patcher->request;
    request.is_trial = true;
    request.edits = patch_files(check.arena, patch);
    Error error;
    patcher->trials++;
    if (!predict(&check, &request, &error))
        report_unchecked(check.report, request.dir, error.text);
    vec_each (finding, &check.report->findings)
        context_trace(check.context, "trial of the patch: %s: %s", (*finding)->message,
                      (*finding)->why ? (*finding)->why : "");
    vec_each (item, &check.report->unchecked)
        context_trace(check.context, "trial of the patch: %s: %s", item->what, item->why);
    return check.report;
}

static bool is_same_fault(const Finding *a, const Finding *b)
{
    if (a->is_from_compiler != b->is_from_compiler ||
        (a->is_from_compiler && str_compare(a->file, b->file) != 0 && a->line))
        return false;
    vec_each (ours, &a->references)
        vec_each (theirs, &b->references)
            if (str_eq(ours->name, theirs->name))
                return true;
    return !a->references.len && !b->references.len && str_eq(a->message, b->message) &&
           (a->cause != CAUSE_COMPILE_ERROR || str_compare(a->why, b->why) == 0);
}

static bool reports(const Report *report, const Finding *fault)
{
    vec_each (finding, &report->findings)
        if ((*finding)->severity != SEVERITY_NOTE && is_same_fault(*finding, fault))
            return true;
    return false;
}

static bool is_among(const FindingList *faults, const Finding *finding)
{
    vec_each (fault, faults)
        if (is_same_fault(finding, *fault))
            return true;
    return false;
}

/* A port may leave some uses unported, but fails if a line that it wrote has an error. */
static bool port_has_failed(const Patcher *patcher, const Change *change, const Patch *patch,
                            const Report *trial)
{
    vec_each (each, &trial->findings) {
        const Finding *finding = *each;
        if (finding->severity == SEVERITY_ERROR &&
            str_compare(finding->file, change->source) == 0 &&
            !patch_origin(patch, finding->file, finding->line) &&
            (is_among(&change->faults, finding) ||
             (finding->line && !reports(patcher->before, finding))))
            return true;
    }
    return false;
}

/* A source that is added to the build must compile, apart from removed APIs that a port can fix. */
static bool added_source_fails(const Change *change, const Report *trial)
{
    vec_each (finding, &trial->findings)
        if (change->source && (*finding)->is_from_compiler &&
            (*finding)->cause != CAUSE_REMOVED_API &&
            str_compare((*finding)->file, change->source) == 0)
            return true;
    return false;
}

static bool has_failed(const Patcher *patcher, const Change *change, const Patch *patch,
                       const Report *trial)
{
    if (change->is_port)
        return port_has_failed(patcher, change, patch, trial);
    /* A fault found by `build` is not known to be fixed if the prediction never showed it. */
    vec_each (fault, &change->faults)
        if (reports(trial, *fault) || (trial->unchecked.len && !reports(patcher->before, *fault)))
            return true;
    return added_source_fails(change, trial);
}

/* Returns true if the trial has a new failure, duplicate symbol or unchecked item. */
static bool has_broken_something(const Patcher *patcher, const Report *trial)
{
    const Report *before = patcher->before;
    Map passed = {0};
    vec_each (path, &trial->passed)
        map_add(patcher->arena, &passed, *path);
    vec_each (path, &before->passed)
        if (!map_has(&passed, *path)) {
            context_trace(patcher->check->context, "trial of the patch: %s no longer passes",
                          *path);
            return true;
        }
    vec_each (finding, &trial->findings)
        if ((*finding)->severity == SEVERITY_ERROR && !reports(before, *finding) &&
            ((*finding)->cause == CAUSE_DUPLICATE_SYMBOL ||
             ((*finding)->cause == CAUSE_STEP_FAILED && trial->passed.len == before->passed.len)))
            return true;
    return trial->unchecked.len > before->unchecked.len;
}

static void reject(Patcher *patcher, const Change *change)
{
    map_add(patcher->arena, &patcher->rejected, change->key);
    vec_each (fault, &change->faults)
        vec_push(patcher->arena, &patcher->unfixed, *fault);
}

/*
 * Accepts all of CHANGES, or rejects at least one. If the trial does not show which change did
 * harm, the first half is tried alone, and the second half comes up again in the next round.
 */
static void try_changes(Patcher *patcher, Changes changes)
{
    Arena *arena = patcher->arena;
    TextEdits edits = {0};
    vec_each (change, &changes)
        vec_each (edit, &change->edits)
            vec_push(arena, &edits, *edit);
    const Patch patch = patch_with(patcher->project, &patcher->patch, edits);
    const Report *trial = predict_with(patcher, &patch);
    const size_t rejected = patcher->rejected.entries.len;
    if (has_broken_something(patcher, trial)) {
        if (changes.len == 1 && changes.at)
            reject(patcher, changes.at);
        else if (patcher->trials < MAX_TRIALS)
            try_changes(patcher, (Changes){changes.at, .len = changes.len / 2});
        return;
    }
    vec_each (change, &changes)
        if (has_failed(patcher, change, &patch, trial))
            reject(patcher, change);
    if (patcher->rejected.entries.len > rejected)
        return;
    patcher->patch = patch;
    patcher->findings = patcher->before = trial;
    vec_each (change, &changes)
        vec_each (title, &change->titles)
            strings_add_once(arena, &patcher->titles, *title);
}

static void grow_patch(Patcher *patcher)
{
    while (patcher->trials < MAX_TRIALS) {
        const Changes changes = changes_for(patcher->project, &patcher->patch, patcher->findings,
                                            &patcher->before->passed, &patcher->rejected);
        if (!changes.len)
            return;
        /* The report of a real build does not say which steps have passed. */
        if (!patcher->trials && !patcher->before->passed.len)
            patcher->before = predict_with(patcher, &patcher->patch);
        try_changes(patcher, changes);
    }
}

/* The titles go before the first file header, where patch and git apply ignore them. */
static const char *patch_text(const Patcher *patcher)
{
    Arena *arena = patcher->arena;
    Buffer text = {0};
    vec_each (title, &patcher->titles)
        buffer_add_text(arena, &text,
                        str_format(arena, "# %s\n", escape_for_terminal(arena, *title)));
    buffer_add_text(arena, &text, patch_diff(arena, &patcher->patch));
    return buffer_text(arena, &text);
}

/* Before configure there is no build in which to try an edit. */
static bool lacks_configure(const Patcher *patcher)
{
    return patcher->project && !patcher->project->build_dir && !patcher->request->runs_configure;
}

static const char *why_left(const Patcher *patcher, const Finding *finding)
{
    if (lacks_configure(patcher))
        return "no edit is tried in an unconfigured tree; add --configure";
    return is_among(&patcher->unfixed, finding) ? "its edit did not pass the trial (see --verbose)"
           : patcher->trials >= MAX_TRIALS      ? "the limit of trials has been reached"
                                                : "no safe edit is known";
}

/* Marks the findings that the patch does not fix, and adds the errors that it has uncovered. */
static void report_what_is_left(const Patcher *patcher, Report *report)
{
    const Report *last = patcher->findings;
    FindingList uncovered = {0};
    vec_each (finding, &last->findings)
        if ((*finding)->severity == SEVERITY_ERROR && !reports(report, *finding))
            vec_push(patcher->arena, &uncovered, *finding);
    vec_each (finding, &report->findings)
        if ((*finding)->severity != SEVERITY_NOTE && reports(last, *finding))
            (*finding)->why_unpatched = why_left(patcher, *finding);
    vec_each (finding, &uncovered)
        report_add(report, *finding)->why_unpatched = why_left(patcher, *finding);
    report->patch_fixes_all = patcher->patch.len && report_exit_status(last) == EXIT_CLEAN;
}

void patch_report(const Check *check, const PredictRequest *request)
{
    Report *report = check->report;
    Error ignored; /* then there is no patch */
    Patcher patcher = {check, check->arena, request, .findings = report, .before = report};
    patcher.project = request->dir ? project_open(check->context, request->dir, &ignored) : NULL;
    if (!patcher.project && request->runs_configure)
        patcher.project = project_of_sources(check->context, request->dir);
    report_sort(report);
    if (patcher.project && !lacks_configure(&patcher))
        grow_patch(&patcher);
    report->patch = patch_text(&patcher);
    report_what_is_left(&patcher, report);
}
