/* Whom the upgrade breaks: a reference that the old release satisfies, and nothing does after it.
 */
#include "checks/diff/breaks.h"
#include "checks/diff/loading.h"

#include "base/path.h"
#include "diagnose/advice.h"
#include "diagnose/mca.h"
#include "diagnose/spelling.h"

typedef struct {
    const Upgrade *upgrade;
    Arena *arena;
    Loader loader;
    Files users; /* those that were named, and then the libraries that they load */
    size_t named_count;
    Map known;   /* their real paths */
    Map loaders; /* from a user's path to the Strings of those that need it */
    Map removed; /* from a host name to the first Pair that has lost it */
    Breaks breaks;
} Survey;

/* One user, in the process that it makes before and after the upgrade. */
typedef struct {
    const File *file;
    bool is_named;
    Loaded before, after;
    VEC(const Pair *) lost; /* libraries that it needs, and would not find */
    Strings lost_versions;  /* that have been reported already */
} User;

static bool is_lost(const User *user, const Pair *pair)
{
    vec_each (lost, &user->lost)
        if (*lost == pair)
            return true;
    return false;
}

static void report_lost_library(const Survey *survey, const User *user, const Pair *pair,
                                const char *name)
{
    Arena *arena = survey->arena;
    Finding finding = break_finding(
        arena, user->file, pair->foreign ? CAUSE_WRONG_ARCHITECTURE : CAUSE_LIBRARY_NOT_FOUND,
        STAGE_LOAD);
    finding.why =
        str_format(arena, "it needs %s, which %s does not have", name, survey->upgrade->new.path);
    finding.fixes = fixes_in_words(
        arena, pair->new ? str_format(arena, "rebuild it against %s, or keep the old %s installed",
                                      file_title(pair->new), name)
                         : removals_advice(arena, pair));
    vec_each (symbol, &user->file->binary->symbols)
        if (!pair->new &&symbol_is_need(symbol) && pair_removal(pair, symbol->name))
            vec_push(arena, &finding.references,
                     (Reference){symbol->name, demangle(arena, symbol->name), NULL, 0});
    report_add(survey->upgrade->check->report, &finding);
}

static void report_lost_version(const Survey *survey, const User *user, const File *library,
                                const VersionNeed *need)
{
    Arena *arena = survey->arena;
    Finding finding = break_finding(arena, user->file, CAUSE_VERSION_MISMATCH, STAGE_LOAD);
    finding.why = str_format(arena, "it needs version %s, which %s no longer defines",
                             need->version, library->path);
    finding.fixes = fixes_in_words(
        arena, str_format(arena, "relink %s with the new library", path_base(user->file->path)));
    vec_each (symbol, &user->file->binary->symbols)
        if (symbol->version_index == need->index)
            vec_push(arena, &finding.references,
                     (Reference){symbol->name, demangle(arena, symbol->name), NULL, 0});
    report_add(survey->upgrade->check->report, &finding);
}

/* The loader only warns of a library that has no version nodes at all. */
static void check_versions(const Survey *survey, User *user, const char *name, const Pair *pair,
                           const File *new)
{
    vec_each (need, &user->file->binary->version_needs) {
        if (need->is_weak || !str_eq(need->library, name) || !new->binary->versions.len ||
            !strings_contain(&pair->old->binary->versions, need->version) ||
            strings_contain(&new->binary->versions, need->version))
            continue;
        report_lost_version(survey, user, new, need);
        vec_push(survey->arena, &user->lost_versions, need->version);
    }
}

static void note_loaded(Survey *survey, const File *user, File *library)
{
    Arena *arena = survey->arena;
    vec_push(arena, map_obtain(arena, &survey->loaders, library->path, Strings), user->path);
    if (map_add(arena, &survey->known, library->real))
        vec_push(arena, &survey->users, library);
}

static void check_libraries(Survey *survey, User *user)
{
    Loader *loader = &survey->loader;
    vec_each (name, &user->file->binary->needed) {
        File *old = loader_find(loader, user->file, *name, BEFORE);
        const File *new = loader_find(loader, user->file, *name, AFTER);
        const Pair *pair = loader_pair(loader, old);
        if (!pair && old && old->binary && old == new)
            note_loaded(survey, user->file, old);
        if (pair && !new) {
            report_lost_library(survey, user, pair, *name);
            vec_push(survey->arena, &user->lost, pair);
        } else if (pair && new->binary) {
            check_versions(survey, user, *name, pair, new);
        }
    }
}

static bool is_exported_by_a_user(Survey *survey, const char *name)
{
    for (size_t i = 0; i < survey->named_count; i++)
        if (survey->users.at[i]->binary &&
            loader_offers(&survey->loader, survey->users.at[i], name, NULL))
            return true;
    return false;
}

/* A plugin or an object may count on a library that it does not link. */
static void check_unlinked(Survey *survey, const User *user, const Symbol *symbol, Stage stage)
{
    const Pair *pair = map_get(&survey->removed, symbol->name);
    if (!pair || !user->is_named || symbol->version || user->file->binary->kind == BINARY_PROGRAM ||
        pair_removal(pair, symbol->name)->new_home || is_exported_by_a_user(survey, symbol->name))
        return;
    vec_push(survey->arena, &survey->breaks,
             (Break){user->file, pair, symbol->name, NULL, stage,
                     user->before.is_incomplete ? DOUBT_UNSEEN : DOUBT_UNLINKED});
}

static void check_reference(Survey *survey, const User *user, const Symbol *symbol, Stage stage)
{
    Loader *loader = &survey->loader;
    const File *source = loader_bind(loader, &user->before.files, symbol->name, symbol->version);
    const Pair *pair = loader_pair(loader, source);
    if (!source)
        check_unlinked(survey, user, symbol, stage);
    if (!pair || (!pair->new &&is_lost(user, pair)))
        return;
    /* A user that must be relinked anyway gets the new versions then. */
    const bool is_relinked =
        is_lost(user, pair) ||
        (symbol->version && strings_contain(&user->lost_versions, symbol->version));
    const char *version = is_relinked ? NULL : symbol->version;
    if (loader_bind(loader, &user->after.files, symbol->name, version))
        return;
    const bool has_other_version = loader_bind(loader, &user->after.files, symbol->name, NULL);
    const bool is_unseen = user->after.is_incomplete && !user->before.is_incomplete;
    vec_push(survey->arena, &survey->breaks,
             (Break){user->file, pair, symbol->name, has_other_version ? version : NULL, stage,
                     is_unseen ? DOUBT_UNSEEN : DOUBT_NONE});
}

static bool is_concerned(const Survey *survey, const User *user)
{
    vec_each (library, &user->before.files)
        if (loader_pair(&survey->loader, *library))
            return true;
    vec_each (symbol, &user->file->binary->symbols)
        if (symbol_is_need(symbol) && map_has(&survey->removed, symbol->name))
            return true;
    return false;
}

static void check_loadable(Survey *survey, User *user)
{
    const Binary *binary = user->file->binary;
    check_libraries(survey, user);
    user->before = loader_load(&survey->loader, user->file, BEFORE);
    if (!is_concerned(survey, user))
        return;
    user->after = loader_load(&survey->loader, user->file, AFTER);
    Error error;
    const SymbolUse *uses = binary_read_uses(survey->arena, binary, &error);
    if (!uses) {
        report_unchecked(survey->upgrade->check->report, user->file->path, error.text);
        return;
    }
    vec_each (symbol, &binary->symbols) {
        const SymbolUse use = uses[symbol->index];
        if (use == USE_COPY || (use != USE_NEVER && symbol_is_need(symbol)))
            check_reference(survey, user, symbol, use == USE_AT_CALL ? STAGE_CALL : STAGE_LOAD);
    }
}

static void check_objects(Survey *survey, const User *user, const Binary *objects, size_t count)
{
    Map settled = {0};
    for (size_t i = 0; i < count; i++)
        vec_each (symbol, &objects[i].symbols)
            if (symbol_is_offer(symbol) && map_has(&survey->removed, symbol->name))
                map_add(survey->arena, &settled, symbol->name);
    for (size_t i = 0; i < count; i++)
        vec_each (symbol, &objects[i].symbols)
            if (symbol_is_need(symbol) && !map_has(&settled, symbol->name))
                check_unlinked(survey, user, symbol, STAGE_BUILD);
}

static void check_user(Survey *survey, size_t index)
{
    User user = {.file = survey->users.at[index], .is_named = index < survey->named_count};
    const Binary *binary = user.file->binary;
    if (!binary)
        return;
    if (binary->kind == BINARY_ARCHIVE)
        check_objects(survey, &user, binary->members.at, binary->members.len);
    else if (binary->kind == BINARY_OBJECT)
        check_objects(survey, &user, binary, 1);
    else
        check_loadable(survey, &user);
}

static bool gather_users(Survey *survey, const Strings *paths, Error *error)
{
    const Upgrade *upgrade = survey->upgrade;
    Arena *arena = survey->arena;
    const FileFilter filter = {.shunned = strings_of(arena, path_real(arena, upgrade->old.path),
                                                     path_real(arena, upgrade->new.path))};
    vec_each (path, paths) {
        Files files = {0};
        if (!files_gather(upgrade->check, *path, &filter, &files, error))
            return false;
        if (!files.len && !path_is_dir(*path))
            return fail(error, "%s: is not a program, a library or an object", *path);
        vec_each (file, &files)
            if (map_add(arena, &survey->known, (*file)->real))
                vec_push(arena, &survey->users, *file);
    }
    survey->named_count = survey->users.len;
    return true;
}

static void index_removals(Survey *survey)
{
    vec_each (pair, &survey->upgrade->pairs)
        vec_each (removal, &pair->removals)
            if (removal->kinds & NAME_HOST && !map_has(&survey->removed, removal->name))
                map_put(survey->arena, &survey->removed, removal->name, pair);
}

/* Says who else goes down with each broken file, and which components can be left out. */
static void close_findings(const Survey *survey)
{
    Arena *arena = survey->arena;
    Report *report = survey->upgrade->check->report;
    Advice advice = {.project = project_mca()};
    vec_each (entry, &report->findings) {
        Finding *finding = *entry;
        if (finding->severity != SEVERITY_ERROR)
            continue;
        const Strings *loaders = map_get(&survey->loaders, finding->file);
        for (size_t i = 0; loaders && i < loaders->len; i++)
            vec_push(arena, &finding->details, str_format(arena, "%s needs it", loaders->at[i]));
        if (finding->component && !loaders && !str_starts(finding->component, "common-") &&
            !mca_is_essential(arena, finding->component))
            vec_push(arena, &advice.parts, finding->component);
    }
    vec_each (user, &survey->users)
        if ((*user)->binary && advice.parts.len && !advice.configure_args.len)
            advice.configure_args = advice_recorded_arguments(arena, (*user)->binary);
    advise(report, &advice);
}

bool users_check(const Upgrade *upgrade, const Strings *paths, size_t *count, Error *error)
{
    Survey survey = {.upgrade = upgrade, .arena = upgrade->check->arena};
    if (!gather_users(&survey, paths, error))
        return false;
    survey.loader = loader_open(upgrade, &survey.users);
    index_removals(&survey);
    for (size_t i = 0; i < survey.users.len; i++)
        check_user(&survey, i);
    breaks_report(upgrade, &survey.breaks);
    close_findings(&survey);
    *count = survey.named_count;
    return true;
}
