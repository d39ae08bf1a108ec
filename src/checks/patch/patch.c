/*
 * A patch is tried by predicting the tree again, with its edits made in the private view. It works
 * if its faults are gone, and nothing else has failed or gone unchecked. A fault that one of them
 * hid is patched in its turn.
 */
#include "checks/patch/patch.h"

#include "project/patch.h"

enum { MOST_ROUNDS = 4, MOST_TRIED_ALONE = 8 };

typedef VEC(const Finding *) Faults;

typedef struct {
    const Check *check;
    const PredictRequest *request;
    Project *project;
    const Report *unpatched; /* the prediction without any edit, once it is needed */
} Patcher;

static void add_edits(Arena *arena, TextEdits *edits, const Finding *finding)
{
    vec_each (fix, &finding->fixes)
        for (size_t i = 0; i < fix->edits.len && !fix->is_alternative; i++)
            vec_push(arena, edits, fix->edits.at[i]);
}

static bool has_edits(Arena *arena, const Finding *finding)
{
    TextEdits edits = {0};
    add_edits(arena, &edits, finding);
    return edits.len;
}

static const Report *predict_with(const Patcher *patcher, const Patch *patch)
{
    Check check = *patcher->check;
    check.report = report_create(check.arena);
    PredictRequest request = *patcher->request;
    request.is_trial = true;
    request.edits = patch_files(check.arena, patch);
    Error error;
    if (!predict(&check, &request, &error))
        report_unchecked(check.report, request.dir, str_copy(check.arena, error.text));
    vec_each (finding, &check.report->findings)
        context_trace(check.context, "trial of the patch: %s", (*finding)->message);
    vec_each (item, &check.report->unchecked)
        context_trace(check.context, "trial of the patch: %s: %s", item->what, item->why);
    return check.report;
}

static const Report *unpatched(Patcher *patcher)
{
    if (!patcher->unpatched)
        patcher->unpatched = predict_with(patcher, &(Patch){0});
    return patcher->unpatched;
}

static bool is_same_fault(const Finding *a, const Finding *b)
{
    vec_each (ours, &a->references)
        vec_each (theirs, &b->references)
            if (str_eq(ours->name, theirs->name))
                return true;
    return !a->references.len && !b->references.len && str_eq(a->message, b->message);
}

static bool reports(const Report *report, const Finding *fault)
{
    vec_each (finding, &report->findings)
        if ((*finding)->severity != SEVERITY_NOTE && is_same_fault(*finding, fault))
            return true;
    return false;
}

/* That a fault is gone means nothing if the place where it was went unchecked. */
static bool shows_them_gone(Patcher *patcher, const Report *trial, const Faults *faults)
{
    vec_each (fault, faults)
        if (reports(trial, *fault) ||
            (trial->unchecked.len && !reports(unpatched(patcher), *fault)))
            return false;
    return !trial->unchecked.len || trial->unchecked.len <= unpatched(patcher)->unchecked.len;
}

/* The patch that fixes all of FAULTS; or an empty one. */
static Patch try_to_fix(Patcher *patcher, Faults faults)
{
    Arena *arena = patcher->check->arena;
    Patch patch = {0};
    vec_move(arena, &faults);
    for (size_t round = 0, patched = 0; round < MOST_ROUNDS; round++) {
        TextEdits edits = {0};
        while (patched < faults.len)
            add_edits(arena, &edits, faults.at[patched++]);
        patch = patch_with(patcher->project, &patch, edits);
        const Report *trial = predict_with(patcher, &patch);
        if (!shows_them_gone(patcher, trial, &faults))
            break;
        vec_each (finding, &trial->findings) {
            if ((*finding)->severity != SEVERITY_ERROR || reports(unpatched(patcher), *finding))
                continue;
            if (!has_edits(arena, *finding))
                return (Patch){0};
            vec_push(arena, &faults, *finding);
        }
        if (patched == faults.len)
            return patch;
    }
    return (Patch){0};
}

/* One bad edit must not cost the others. Leaves in FAULTS those that the patch fixes. */
static Patch fix_what_can_be(Patcher *patcher, Faults *faults)
{
    Arena *arena = patcher->check->arena;
    Patch patch = try_to_fix(patcher, *faults);
    if (patch.len)
        return patch;
    Faults fixed = {0};
    for (size_t i = 0; faults->len > 1 && i < faults->len && i < MOST_TRIED_ALONE; i++) {
        vec_push(arena, &fixed, faults->at[i]);
        const Patch larger = try_to_fix(patcher, fixed);
        patch = larger.len ? larger : patch;
        fixed.len -= !larger.len;
    }
    *faults = fixed;
    return patch;
}

static const char *why_left(const Patcher *patcher, const Faults *fixed, const Finding *finding)
{
    vec_each (fault, fixed)
        if (*fault == finding)
            return NULL;
    return patcher->project && has_edits(patcher->check->arena, finding)
               ? "its edit did not pass the trial (see --verbose)"
               : "no safe edit is known";
}

void patch_report(const Check *check, const PredictRequest *request)
{
    Arena *arena = check->arena;
    Report *report = check->report;
    Error ignored; /* then there is no patch */
    Patcher patcher = {
        check, request,
        .project = request->dir ? project_open(check->context, request->dir, &ignored) : NULL};
    report_sort(report);
    Faults faults = {0};
    vec_each (finding, &report->findings)
        if (patcher.project && (*finding)->severity != SEVERITY_NOTE && has_edits(arena, *finding))
            vec_push(arena, &faults, *finding);
    const Patch patch = faults.len ? fix_what_can_be(&patcher, &faults) : (Patch){0};
    report->patch = patch_diff(arena, &patch);
    vec_each (finding, &report->findings)
        (*finding)->why_unpatched =
            (*finding)->severity == SEVERITY_NOTE ? NULL : why_left(&patcher, &faults, *finding);
}
