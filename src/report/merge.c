#include "report/merge.h"

#include "base/map.h"

typedef struct {
    Finding *finding;
    Map names, other_files;
    Map fix_counts; /* from the text of a fix to the number of findings that have it */
    size_t count;
} Merged;

/* Returns the key that mergeable findings share, or NULL if FINDING is never merged. */
static const char *key_of(Arena *arena, const Finding *finding)
{
    const char *root = finding->root_cause;
    const Fix *fix = finding->fixes.len ? finding->fixes.at : NULL;
    if (!root && fix && fix->edits.len)
        root = text_edits_key(arena, &fix->edits);
    else if (!root && fix && fix->kind != FIX_MANUAL && finding->fails_at == STAGE_BUILD &&
             !finding->is_from_compiler && !finding->component && finding->why)
        root = str_format(arena, "%s\n%s", finding->why, fix->text);
    return root ? str_format(arena, "%d %d %d %s", (int)finding->severity, (int)finding->cause,
                             (int)finding->fails_at, root)
                : NULL;
}

static const char *step_of(const Finding *finding)
{
    return finding->when ? finding->when : finding->file;
}

void finding_add_affected(Arena *arena, Finding *finding, const Finding *other)
{
    if (!step_of(other) || str_compare(step_of(other), step_of(finding)) == 0)
        return;
    vec_push(arena, &finding->affected, step_of(other));
}

static void count_fixes(Arena *arena, Merged *merged, const Finding *finding)
{
    merged->count++;
    vec_each (fix, &finding->fixes)
        ++*map_obtain(arena, &merged->fix_counts, fix->text, size_t);
}

/* Starts a group. The lists are copied first, since other findings may share their storage. */
static void start(Arena *arena, Merged *merged, Finding *finding)
{
    merged->finding = finding;
    vec_move(arena, &finding->references);
    vec_move(arena, &finding->repeats);
    vec_move(arena, &finding->other_files);
    vec_move(arena, &finding->affected);
    vec_move(arena, &finding->fixes);
    vec_each (reference, &finding->references)
        map_add(arena, &merged->names, reference->name);
    count_fixes(arena, merged, finding);
}

static void add(Arena *arena, Merged *merged, const Finding *other)
{
    Finding *finding = merged->finding;
    const References *const lists[] = {&other->references, &other->repeats};
    array_each (list, lists)
        vec_each (reference, *list) {
            References *own = map_add(arena, &merged->names, reference->name) ? &finding->references
                                                                              : &finding->repeats;
            vec_push(arena, own, *reference);
        }
    if (other->file && str_compare(other->file, finding->file) != 0 &&
        map_add(arena, &merged->other_files, other->file))
        vec_push(arena, &finding->other_files, other->file);
    finding_add_affected(arena, finding, other);
    strings_append(arena, &finding->affected, &other->affected);
    if (other->certainty == CERTAINTY_PROVED)
        finding->certainty = CERTAINTY_PROVED;
    if (other->fixes.len && !other->fixes.at[0].is_alternative &&
        (other->fixes.at[0].edits.len || finding->cause == CAUSE_MISSING_LIBRARY))
        fixes_add(arena, &finding->fixes, other->fixes.at[0]);
    count_fixes(arena, merged, other);
}

/* Moves a fix that all the merged findings have to the front, and makes the rest alternatives. */
static void put_common_fix_first(Arena *arena, const Merged *merged)
{
    Fixes *fixes = &merged->finding->fixes;
    vec_each (fix, fixes) {
        if (*(const size_t *)map_get(&merged->fix_counts, fix->text) < merged->count)
            continue;
        if (fix == fixes->at)
            return;
        Fix common = *fix;
        const char *plain = str_after(common.text, "or ");
        common.text = plain ? plain : common.text;
        common.is_alternative = false;
        memmove(fixes->at + 1, fixes->at, (size_t)(fix - fixes->at) * sizeof *fix);
        fixes->at[0] = common;
        for (Fix *single = fixes->at + 1; single < fixes->at + fixes->len; single++) {
            single->text =
                single->is_alternative ? single->text : str_format(arena, "or %s", single->text);
            single->is_alternative = true;
        }
        return;
    }
}

void report_merge_causes(Report *report)
{
    Arena *arena = report->arena;
    Map by_key = {0};
    size_t kept = 0;
    vec_each (finding, &report->findings) {
        const char *key = key_of(arena, *finding);
        Merged *merged = key ? map_obtain(arena, &by_key, key, Merged) : NULL;
        if (merged && merged->finding) {
            add(arena, merged, *finding);
            continue;
        }
        if (merged)
            start(arena, merged, *finding);
        report->findings.at[kept++] = *finding;
    }
    report->findings.len = kept;
    vec_each (entry, &by_key.entries)
        put_common_fix_first(arena, entry->value);
    vec_each (finding, &report->findings)
        strings_sort_unique(&(*finding)->affected);
}
