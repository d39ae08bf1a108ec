/* The shared diagnosis names the cause where it can. What it cannot know is that a name once was.
 */
#include "checks/diff/breaks.h"

#include "base/path.h"
#include "diagnose/diagnose.h"
#include "diagnose/mca.h"
#include "diagnose/spelling.h"

#include <stdlib.h>

Finding break_finding(Arena *arena, const File *user, Cause cause, Stage fails_at)
{
    const char *name = path_base(user->path);
    const char *component = mca_component_of_file(arena, name);
    const char *verb = fails_at == STAGE_BUILD  ? "will no longer link"
                       : fails_at == STAGE_CALL ? "will fail when called"
                                                : "will no longer load";
    return (Finding){.cause = cause,
                     .fails_at = fails_at,
                     .component = component,
                     .file = user->path,
                     .message = component ? str_format(arena, "component %s %s", component, verb)
                                          : str_format(arena, "%s %s", name, verb)};
}

static int compare_name(const void *name, const void *removal)
{
    return strcmp(name, ((const Removal *)removal)->name);
}

const Removal *pair_removal(const Pair *pair, const char *name)
{
    return pair->removals.len ? bsearch(name, pair->removals.at, pair->removals.len,
                                        sizeof *pair->removals.at, compare_name)
                              : NULL;
}

static const char *readable(Arena *arena, const char *name)
{
    return spelling_of(arena, name).readable;
}

static void explain_as_removed(Arena *arena, const Pair *pair, Finding *finding)
{
    finding->cause = CAUSE_REMOVED_API;
    finding->why =
        str_format(arena, "%s no longer has %s", (pair->new ? pair->new : pair->old)->path,
                   finding->references.len == 1 ? "it" : "them");
    finding->details = (Strings){0};
    finding->fixes = (Fixes){0};
    bool has_no_successor = false;
    vec_each (reference, &finding->references) {
        const Removal *removal = pair_removal(pair, reference->name);
        if (removal && removal->successor)
            fixes_add_words(arena, &finding->fixes,
                            str_format(arena, "replace %s, most likely with %s",
                                       readable(arena, removal->name),
                                       readable(arena, removal->successor)));
        else
            has_no_successor = true;
    }
    if (has_no_successor)
        fixes_add_words(arena, &finding->fixes,
                        str_format(arena, "port %s to the new release, or keep the old %s for it",
                                   path_base(finding->file), file_title(pair->old)));
}

/* Whether the diagnosis merely found nothing, or went by the look of a name. */
static bool is_uninformed(const Diagnosis *diagnosis)
{
    const Cause cause = diagnosis->finding.cause;
    return cause == CAUSE_UNDEFINED_SYMBOL ||
           (!diagnosis->provider && cause != CAUSE_REMOVED_API && cause != CAUSE_VERSION_MISMATCH &&
            cause != CAUSE_MPI_MISMATCH);
}

/* An unresolved symbol's line is its place among the breaks. */
static void report_diagnosis(const Check *check, const Breaks *breaks, const Diagnosis *diagnosis)
{
    Arena *arena = check->arena;
    const Break *first = &breaks->at[diagnosis->undefs.at[0].line];
    Stage stage = STAGE_CALL;
    Doubt doubt = DOUBT_UNSEEN;
    vec_each (undef, &diagnosis->undefs) {
        const Break *broken = &breaks->at[undef->line];
        stage = broken->fails_at < stage ? broken->fails_at : stage;
        doubt = broken->doubt < doubt ? broken->doubt : doubt;
    }
    Finding finding = break_finding(arena, first->user, diagnosis->finding.cause, stage);
    finding.references = diagnosis->finding.references;
    finding.why = diagnosis->finding.why;
    finding.details = diagnosis->finding.details;
    finding.fixes = diagnosis->finding.fixes;
    vec_each (reference, &finding.references)
        reference->line = 0;
    if (is_uninformed(diagnosis))
        explain_as_removed(arena, first->pair, &finding);
    finding.certainty = doubt ? CERTAINTY_LIKELY : CERTAINTY_PROVED;
    finding.severity = doubt == DOUBT_UNSEEN ? SEVERITY_WARNING : SEVERITY_ERROR;
    if (doubt == DOUBT_UNSEEN)
        vec_push(arena, &finding.details, "a library that it needs was not found, and may have it");
    report_add(check->report, &finding);
}

static Evidence evidence_for(const Check *check, const Pair *pair)
{
    Evidence evidence = {
        .context = check->context, .engine = check->engine, .fails_at = STAGE_LOAD};
    Map homes = {0};
    if (pair->new)
        vec_push(check->arena, &evidence.in_scope, pair->new->binary);
    vec_each (removal, &pair->removals)
        if (removal->new_home && map_add(check->arena, &homes, removal->new_home->real))
            vec_push(check->arena, &evidence.at_hand, removal->new_home->binary);
    return evidence;
}

static void report_pair(const Check *check, const Pair *pair, const Breaks *breaks)
{
    /* One call reads the library once for all users. As "components", they stay apart. */
    UnresolvedSymbols undefs = {0};
    vec_each (broken, breaks)
        if (broken->pair == pair)
            vec_push(check->arena, &undefs,
                     (UnresolvedSymbol){.name = broken->name,
                                        .version = broken->version,
                                        .file = broken->user->path,
                                        .line = (unsigned)(broken - breaks->at),
                                        .component = broken->user->path});
    if (!undefs.len)
        return;
    const Evidence evidence = evidence_for(check, pair);
    const Diagnoses diagnoses = diagnose(&evidence, &undefs);
    vec_each (diagnosis, &diagnoses)
        report_diagnosis(check, breaks, diagnosis);
}

void breaks_report(const Upgrade *upgrade, const Breaks *breaks)
{
    vec_each (pair, &upgrade->pairs)
        report_pair(upgrade->check, pair, breaks);
}
