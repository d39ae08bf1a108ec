/*
 * Diagnoses each undefined symbol from the best evidence available: the files themselves, or else
 * the definitions that the log shows, or else the symbol's name and the commands around it.
 */
#include "checks/explain/undefined.h"

#include "checks/explain/components.h"
#include "checks/explain/logged_build.h"

/*
 * Drops each symbol without a file that also occurs with one. A log often repeats a message without
 * its location, as in the subject of a mail.
 */
static UnresolvedSymbols without_repeats(Arena *arena, const UnresolvedSymbols *undefs)
{
    Map placed = {0};
    UnresolvedSymbols kept = {0};
    vec_each (undef, undefs)
        if (undef->file)
            map_add(arena, &placed, undef->name);
    vec_each (undef, undefs)
        if (undef->file || !map_has(&placed, undef->name))
            vec_push(arena, &kept, *undef);
    return kept;
}

/*
 * Reports FINDING unless earlier links have reported all its symbols with the same cause. REPORTED
 * is the set of those.
 */
static void report_once(Report *report, Map *reported, const Finding *finding)
{
    bool is_new = false;
    vec_each (reference, &finding->references)
        is_new |=
            map_add(report->arena, reported,
                    str_format(report->arena, "%d %s %s", (int)finding->cause,
                               finding->component ? finding->component : "", reference->name));
    if (is_new)
        report_add(report, finding);
}

/* Reports the diagnoses that have found a definition, and removes their symbols from UNDEFS. */
static void report_located(Report *report, Map *reported, Diagnoses diagnoses,
                           UnresolvedSymbols *undefs)
{
    Map explained = {0};
    vec_each (diagnosis, &diagnoses) {
        if (!diagnosis->provider)
            continue;
        report_once(report, reported, &diagnosis->finding);
        vec_each (undef, &diagnosis->undefs)
            map_add(report->arena, &explained, undef->name);
    }
    size_t kept = 0;
    vec_each (undef, undefs)
        if (!map_has(&explained, undef->name))
            undefs->at[kept++] = *undef;
    undefs->len = kept;
}

static void explain_link(const LocalFiles *local, const Log *log, const Evidence *evidence,
                         FailedLink *link, Map *reported)
{
    Report *report = local->check->report;
    if (evidence->fails_at <= STAGE_BUILD)
        report_located(report, reported, diagnose_locally(local, log, evidence, link),
                       &link->undefs);
    Evidence shown = *evidence;
    shown.in_scope = shown_symbols_as_objects(report->arena, &log->definitions);
    if (shown.in_scope.len)
        report_located(report, reported, diagnose(&shown, &link->undefs), &link->undefs);
    const Diagnoses by_name = diagnose(evidence, &link->undefs);
    vec_each (diagnosis, &by_name)
        report_once(report, reported, &diagnosis->finding);
}

void explain_undefined(const LocalFiles *local, const Log *log, const Evidence *base,
                       const Diagnostics *diagnostics)
{
    Arena *arena = local->check->arena;
    const UnresolvedSymbols all = unresolved_symbols_in(arena, diagnostics);
    if (!all.len)
        return;
    const LoggedBuild build = logged_build_of(arena, log);
    UnresolvedSymbols undefs = without_repeats(arena, &all);
    vec_each (undef, &undefs)
        place_reference(arena, &build, undef);
    name_components(arena, &undefs);
    const FailedLinks links = failed_links(arena, &log->commands, &undefs);
    Map reported = {0};
    vec_each (link, &links) {
        LoggedLink logged = logged_link_of(arena, log, &build, link->command);
        vec_each (undef, &link->undefs)
            logged.is_msvc |= ((const Diagnostic *)undef->origin)->is_from_msvc;
        Evidence evidence = *base;
        evidence.linked = linked_libraries(arena, link->command);
        evidence.logged = &logged;
        explain_link(local, log, &evidence, link, &reported);
    }
}
