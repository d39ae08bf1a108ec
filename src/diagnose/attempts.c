/* Merges the diagnoses of several link attempts into one list of findings. */
#include "diagnose/attempts.h"

#include "base/map.h"

typedef struct {
    Arena *arena;
    Findings findings;
    Map names; /* the set of symbols that are already reported */
    /* cause and headline, or cause and fix -> the index of a finding without symbols */
    Map without_symbols;
} AttemptSummary;

static const char *key_of(const AttemptSummary *summary, const Finding *finding, const char *text)
{
    return str_format(summary->arena, "%d %s", (int)finding->cause, text);
}

/*
 * Returns the earlier finding without symbols that FINDING continues, or NULL. For example, FINDING
 * may name one more rejected flag, or the symbols of a library that was reported as missing.
 */
static Finding *continued_by(const AttemptSummary *summary, const Finding *finding)
{
    const size_t *index =
        map_get(&summary->without_symbols, key_of(summary, finding, finding->message));
    if (!index && finding->references.len && finding->fixes.len)
        index =
            map_get(&summary->without_symbols, key_of(summary, finding, finding->fixes.at[0].text));
    Finding *earlier = index ? &summary->findings.at[*index] : NULL;
    return earlier && !earlier->references.len ? earlier : NULL;
}

static void index_without_symbols(AttemptSummary *summary, const Finding *finding, const char *text)
{
    *map_obtain(summary->arena, &summary->without_symbols, key_of(summary, finding, text), size_t) =
        (size_t)(finding - summary->findings.at);
}

static void add_once(AttemptSummary *summary, const Finding *finding)
{
    Arena *arena = summary->arena;
    bool has_new_name = false;
    vec_each (reference, &finding->references)
        has_new_name |= map_add(arena, &summary->names, reference->name);
    if (finding->references.len && !has_new_name)
        return;
    Finding *kept = continued_by(summary, finding);
    if (kept) {
        kept->references = finding->references;
        vec_each (detail, &finding->details)
            strings_add_once(arena, &kept->details, *detail);
        vec_each (fix, &finding->fixes)
            fixes_add(arena, &kept->fixes, *fix);
    } else {
        vec_push(arena, &summary->findings, *finding);
        kept = vec_last(&summary->findings);
    }
    if (kept->references.len)
        return;
    index_without_symbols(summary, kept, kept->message);
    vec_each (fix, &kept->fixes)
        index_without_symbols(summary, kept, fix->text);
}

/* A library that an earlier fix added or moved needs another one, which now comes too early. */
static void add_as_next_step(AttemptSummary *summary, Fix fix)
{
    fix.text = str_format(summary->arena, "then %s", fix.text);
    fixes_add(summary->arena, &vec_last(&summary->findings)->fixes, fix);
}

Findings findings_of_attempts(Arena *arena, const LinkAttempts *attempts, bool is_linked)
{
    AttemptSummary summary = {.arena = arena};
    vec_each (attempt, attempts) {
        vec_each (diagnosis, &attempt->diagnoses) {
            const Finding *finding = &diagnosis->finding;
            /* A removed API is a real fault even if the guess was wrong. */
            if (finding->severity != SEVERITY_ERROR ||
                (attempt->was_guessed && !is_linked && finding->cause != CAUSE_REMOVED_API))
                continue;
            if (attempt->was_rearranged && finding->cause == CAUSE_LIBRARY_ORDER &&
                summary.findings.len)
                add_as_next_step(&summary, finding->fixes.at[0]);
            else
                add_once(&summary, finding);
        }
    }
    return summary.findings;
}
