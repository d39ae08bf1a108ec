#include "checks/link/summary.h"

static bool has_fix(const Finding *finding, const Fix *sought)
{
    vec_each (fix, &finding->fixes)
        if (str_eq(fix->text, sought->text))
            return true;
    return false;
}

/* Notes the finding's names. A fault may show again, as the mend of another brings it to light. */
static bool has_new_names(Arena *arena, Map *names, const Finding *finding)
{
    bool has_new = false;
    vec_each (reference, &finding->references)
        has_new |= map_add(arena, names, reference->name);
    return has_new;
}

/* An earlier finding without names that this one carries on: one more flag, or a library's calls.
 */
static Finding *continued_by(const Report *report, const Finding *finding)
{
    vec_each (each, &report->findings) {
        Finding *earlier = *each;
        if (earlier->cause == finding->cause && !earlier->references.len &&
            (str_eq(earlier->message, finding->message) ||
             (finding->references.len && has_fix(earlier, &finding->fixes.at[0]))))
            return earlier;
    }
    return NULL;
}

static void merge(Arena *arena, Finding *earlier, const Finding *finding)
{
    earlier->references = finding->references;
    vec_each (detail, &finding->details)
        strings_add_once(arena, &earlier->details, *detail);
    vec_each (fix, &finding->fixes)
        fixes_add_words(arena, &earlier->fixes, fix->text);
}

static void add_once(Report *report, Map *names, const Finding *finding)
{
    if (finding->references.len && !has_new_names(report->arena, names, finding))
        return;
    Finding *earlier = continued_by(report, finding);
    if (earlier)
        merge(report->arena, earlier, finding);
    else
        report_add(report, finding);
}

/* A library that we added or moved needs another that now comes too early. */
static void add_as_next_step(Report *report, const Finding *finding)
{
    Finding *last = *vec_last(&report->findings);
    fixes_add_words(report->arena, &last->fixes,
                    str_format(report->arena, "then %s", finding->fixes.at[0].text));
}

void summarize_rounds(Report *report, const Rounds *rounds, bool is_linked)
{
    Map names = {0};
    bool is_doubtful = false, is_rearranged = false;
    vec_each (round, rounds) {
        vec_each (finding, &(*round)->findings) {
            /* What has been removed stays so, whatever we guessed. */
            if (is_doubtful && finding->cause != CAUSE_REMOVED_API)
                continue;
            if (is_rearranged && finding->cause == CAUSE_LIBRARY_ORDER)
                add_as_next_step(report, finding);
            else
                add_once(report, &names, finding);
        }
        is_doubtful |= (*round)->is_guess && !is_linked;
        is_rearranged |= (*round)->has_rearranged;
    }
}
