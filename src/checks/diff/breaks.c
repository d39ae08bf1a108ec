/*
 * Turns the faults that users.c has found into findings. Broken references go through the rules in
 * diagnose, like the undefined symbols of any other command.
 */
#include "checks/diff/breaks.h"

#include "base/path.h"
#include "diagnose/diagnose.h"
#include "diagnose/loading.h"
#include "diagnose/mca.h"

#include <stdlib.h>

static int compare_name(const void *name, const void *removal)
{
    return strcmp(name, ((const Removal *)removal)->name);
}

const Removal *pair_removal(const LibraryPair *pair, const char *name)
{
    return pair->removals.len ? bsearch(name, pair->removals.at, pair->removals.len,
                                        sizeof *pair->removals.at, compare_name)
                              : NULL;
}

static const char *component_of(Arena *arena, const Module *user)
{
    return mca_component_of_file(arena, path_base(user->shown));
}

static const char *headline(Arena *arena, const Module *user, const char *outcome)
{
    const char *component = component_of(arena, user);
    return component ? str_format(arena, "component %s %s", component, outcome)
                     : str_format(arena, "%s %s", path_base(user->shown), outcome);
}

/* Returns a detail line for each file that needs USER, and so breaks with it. */
static Strings dependents_of(const Breakage *breakage, const Module *user)
{
    Arena *arena = breakage->upgrade->check->arena;
    const Strings *dependents = map_get(&breakage->needed_by, user->path);
    Strings lines = {0};
    for (size_t i = 0; dependents && i < dependents->len; i++)
        vec_push(arena, &lines, str_format(arena, "%s needs it", dependents->at[i]));
    return lines;
}

/*
 * Reports FINDING. If it is about an MCA component that can be left out, also records that
 * component.
 */
static void add_finding(Breakage *breakage, const Module *user, const Finding *finding)
{
    Arena *arena = breakage->upgrade->check->arena;
    const char *component = finding->component;
    report_add(breakage->upgrade->check->report, finding);
    if (finding->severity == SEVERITY_ERROR && component &&
        !map_has(&breakage->needed_by, user->path) && !str_starts(component, "common-") &&
        !mca_is_essential(arena, component))
        vec_push(arena, &breakage->broken_components, component);
}

static Finding load_failure(const Breakage *breakage, const Module *user, Cause cause)
{
    Arena *arena = breakage->upgrade->check->arena;
    return (Finding){.cause = cause,
                     .fails_at = STAGE_LOAD,
                     .component = component_of(arena, user),
                     .file = user->shown,
                     .message = headline(arena, user, "will no longer load"),
                     .details = dependents_of(breakage, user)};
}

static void add_reference(Arena *arena, Finding *finding, const Symbol *symbol)
{
    vec_push(arena, &finding->references,
             (Reference){symbol->name, demangle(arena, symbol->name), NULL, 0});
}

void breaks_report_library(Breakage *breakage, const Module *user, const LibraryPair *pair,
                           const char *name)
{
    Arena *arena = breakage->upgrade->check->arena;
    Finding finding = load_failure(
        breakage, user, pair->foreign ? CAUSE_WRONG_ARCHITECTURE : CAUSE_LIBRARY_NOT_FOUND);
    finding.why =
        str_format(arena, "it needs %s, which %s does not have", name, breakage->upgrade->new.path);
    finding.fixes = manual_fixes(
        arena, pair->new ? str_format(arena, "rebuild it against %s, or keep the old %s installed",
                                      link_name_of(pair->new), name)
                         : removals_advice(arena, pair));
    vec_each (symbol, &user->binary->symbols)
        if (!pair->new &&symbol_is_strong_reference(symbol) && pair_removal(pair, symbol->name))
            add_reference(arena, &finding, symbol);
    add_finding(breakage, user, &finding);
}

void breaks_report_version(Breakage *breakage, const MissingVersion *missing)
{
    Arena *arena = breakage->upgrade->check->arena;
    const Module *user = missing->needer;
    Finding finding = load_failure(breakage, user, CAUSE_VERSION_MISMATCH);
    finding.why = str_format(arena, "it needs version %s, which %s no longer defines",
                             missing->need->version, missing->provider->shown);
    finding.fixes = manual_fixes(
        arena, str_format(arena, "relink %s with the new library", path_base(user->shown)));
    vec_each (symbol, &user->binary->symbols)
        if (symbol->version_index == missing->need->index)
            add_reference(arena, &finding, symbol);
    add_finding(breakage, user, &finding);
}

void breaks_report_misbinding(Breakage *breakage, Loader *loader, const Image *image,
                              const Misbinding *misbinding)
{
    const Module *user = misbinding->reference.module;
    const Finding finding = diagnose_misbinding(
        &(LoadContext){loader, image, headline(loader->arena, user, "will use the wrong memory"),
                       .component = component_of(loader->arena, user)},
        misbinding);
    add_finding(breakage, user, &finding);
}

static FindingOverrides describe(void *data, const Diagnosis *diagnosis)
{
    const Breakage *breakage = data;
    Arena *arena = breakage->upgrade->check->arena;
    const Module *user = ((const BrokenReference *)diagnosis->undefs.at[0].origin)->user;
    const Stage stage = diagnosis->finding.fails_at;
    Uncertainty uncertainty = UNCERTAINTY_MISSING_LIBRARY;
    vec_each (undef, &diagnosis->undefs) {
        const BrokenReference *broken = undef->origin;
        uncertainty = broken->uncertainty < uncertainty ? broken->uncertainty : uncertainty;
    }
    return (FindingOverrides){
        .message = headline(arena, user,
                            stage == STAGE_BUILD  ? "will no longer link"
                            : stage == STAGE_CALL ? "will fail when called"
                                                  : "will no longer load"),
        .details = uncertainty == UNCERTAINTY_MISSING_LIBRARY
                       ? strings_of(arena, "a library that it needs was not found, and may have it")
                       : dependents_of(breakage, user),
        .is_unproved = uncertainty != UNCERTAINTY_NONE,
        .may_be_harmless = uncertainty == UNCERTAINTY_MISSING_LIBRARY};
}

static Evidence evidence_for(Breakage *breakage, const LibraryPair *pair)
{
    const Check *check = breakage->upgrade->check;
    Evidence evidence = {.context = check->context,
                         .engine = check->engine,
                         .fails_at = STAGE_LOAD,
                         .describe = describe,
                         .data = breakage};
    Map destinations = {0};
    if (pair->new)
        vec_push(check->arena, &evidence.in_scope, pair->new->binary);
    vec_each (removal, &pair->removals)
        if (removal->moved_to && map_add(check->arena, &destinations, removal->moved_to->real))
            vec_push(check->arena, &evidence.out_of_scope, removal->moved_to->binary);
    return evidence;
}

static UnresolvedSymbol unresolved_symbol(Arena *arena, const BrokenReference *broken)
{
    const LibraryPair *pair = broken->pair;
    const Removal *removal = pair_removal(pair, broken->name);
    return (UnresolvedSymbol){.name = broken->name,
                              .version = broken->version,
                              .file = broken->user->shown,
                              .component = component_of(arena, broken->user),
                              .target = broken->user->shown,
                              .fails_at = broken->fails_at,
                              .provider = {PROVIDER_DROPPED,
                                           (pair->new ? pair->new : pair->old)->shown,
                                           removal ? removal->successor : NULL},
                              .origin = broken};
}

/*
 * The references are diagnosed library by library, so that each library is read once for all its
 * users.
 */
void breaks_report(Breakage *breakage)
{
    Arena *arena = breakage->upgrade->check->arena;
    vec_each (pair, &breakage->upgrade->pairs) {
        UnresolvedSymbols undefs = {0};
        vec_each (broken, &breakage->breaks)
            if (broken->pair == pair)
                vec_push(arena, &undefs, unresolved_symbol(arena, broken));
        if (!undefs.len)
            continue;
        const Evidence evidence = evidence_for(breakage, pair);
        const Diagnoses diagnoses = diagnose(&evidence, &undefs);
        vec_each (diagnosis, &diagnoses)
            add_finding(breakage, ((const BrokenReference *)diagnosis->undefs.at[0].origin)->user,
                        &diagnosis->finding);
    }
}
