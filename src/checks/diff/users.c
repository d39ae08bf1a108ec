/*
 * Finds the files that the upgrade breaks. Each is loaded in the loader's model twice, with the old
 * release and with the new one. A reference is broken if the old release satisfies it and nothing
 * does afterwards. Objects and archives cannot be loaded, so their undefined symbols are compared
 * with the removed names.
 */
#include "checks/diff/breaks.h"
#include "checks/diff/upgrade_loader.h"

#include "base/path.h"
#include "diagnose/advice.h"

/* A file that may use the release, with its process image before and after the upgrade. */
typedef struct {
    Module *module;
    const Image *before, *after;   /* both NULL if the upgrade does not affect it */
    VEC(const LibraryPair *) lost; /* the libraries that it needs and would not find */
    Strings lost_versions;         /* the missing version nodes that have been reported */
} ReleaseUser;

typedef struct {
    const Upgrade *upgrade;
    Arena *arena;
    UpgradeLoader *loader;
    Binder *binder;
    VEC(ReleaseUser) users; /* the named files, followed by the libraries that they load */
    Map known;              /* the set of the users' real paths */
    Map removed;            /* from a host name to the first LibraryPair that has lost it */
    Map defined_by_objects; /* the removed names that one of the named objects defines */
    Breakage breakage;
} UserCheck;

static void add_user(UserCheck *check, Module *module)
{
    if (module->binary && map_add(check->arena, &check->known, module->path))
        vec_push(check->arena, &check->users, (ReleaseUser){.module = module});
}

/* Loading */

static bool needs_removed_name(const UserCheck *check, const Symbol *symbol)
{
    return symbol_is_strong_reference(symbol) && map_has(&check->removed, symbol->name);
}

static bool is_affected(const UserCheck *check, const Image *before)
{
    vec_each (member, &before->members)
        if (member->module != before->subject && upgrade_loader_pair(check->loader, member->module))
            return true;
    vec_each (symbol, &before->subject->binary->symbols)
        if (needs_removed_name(check, symbol))
            return true;
    return false;
}

/*
 * Adds the libraries that a user loads and the upgrade does not replace, since they may use the
 * release too.
 */
static void add_libraries_as_users(UserCheck *check, const Image *before)
{
    Arena *arena = check->arena;
    const Module *user = before->subject;
    vec_each (dependency, &user->binary->dependencies) {
        Module *library = image_dependency(check->loader->model, before, dependency->name);
        if (!library || upgrade_loader_pair(check->loader, library) ||
            (!library->is_in_tree &&
             file_named(&check->upgrade->new.by_name, dependency->name, user->binary)))
            continue;
        vec_push(arena, map_obtain(arena, &check->breakage.needed_by, library->path, Strings),
                 user->shown);
        add_user(check, library);
    }
}

static void expect_object(UserCheck *check, const Binary *object)
{
    vec_each (symbol, &object->symbols)
        if (needs_removed_name(check, symbol))
            binder_expect_name(check->binder, symbol->name);
    vec_each (member, &object->members)
        expect_object(check, member);
}

/*
 * All users are loaded before any symbol is bound, so that the engine matches the names in one
 * batch.
 */
static void load_user(UserCheck *check, size_t index)
{
    Module *module = check->users.at[index].module;
    if (!module_is_loadable(module)) {
        expect_object(check, module->binary);
        vec_each (symbol, &module->binary->symbols)
            if (symbol_is_export(symbol) && map_has(&check->removed, symbol->name))
                map_add(check->arena, &check->defined_by_objects, symbol->name);
        return;
    }
    const Image *before = upgrade_loader_load(check->loader, module, BEFORE);
    add_libraries_as_users(check, before);
    if (is_affected(check, before)) {
        check->users.at[index].before = before;
        check->users.at[index].after = upgrade_loader_load(check->loader, module, AFTER);
        binder_expect_module(check->binder, module);
    }
}

/* Comparing */

static bool is_lost(const ReleaseUser *user, const LibraryPair *pair)
{
    vec_each (lost, &user->lost)
        if (*lost == pair)
            return true;
    return false;
}

static void check_libraries(UserCheck *check, ReleaseUser *user)
{
    const Binary *binary = user->module->binary;
    vec_each (dependency, &binary->dependencies) {
        const char *name = dependency->name;
        const LibraryPair *pair = upgrade_loader_pair(
            check->loader, image_dependency(check->loader->model, user->before, name));
        if (pair && dependency->kind != DEPENDENCY_AUXILIARY &&
            !file_named(&check->upgrade->new.by_name, name, binary)) {
            breaks_report_library(&check->breakage, user->module, pair, name);
            vec_push(check->arena, &user->lost, pair);
        }
    }
}

/*
 * Reports the missing versions and wrong bindings that exist after the upgrade but not before it.
 */
static void check_new_faults(UserCheck *check, ReleaseUser *user)
{
    const BoundImage after = binder_bind_subject(check->binder, user->after);
    vec_each (missing, &after.versions) {
        const Module *old = image_find(user->before, missing->need->library);
        const LibraryPair *pair = upgrade_loader_pair(check->loader, old);
        if (!pair || !missing->provider || is_lost(user, pair) ||
            !strings_contain(&old->binary->versions, missing->need->version))
            continue;
        breaks_report_version(&check->breakage, missing);
        vec_push(check->arena, &user->lost_versions, missing->need->version);
    }
    vec_each (misbinding, &after.misbound) {
        const Symbol *reference = misbinding->reference.symbol;
        const ModuleSymbol *source = binder_lookup(check->binder, user->before, reference);
        if (source && !symbol_misbinds(reference, source->symbol))
            breaks_report_misbinding(&check->breakage, check->loader->model, user->after,
                                     misbinding);
    }
}

static bool is_defined_by_a_user(UserCheck *check, const char *name)
{
    const ModuleSymbols *definitions = binder_definitions(check->binder, name);
    vec_each (definition, definitions)
        if (definition->module->is_in_tree &&
            !upgrade_loader_pair(check->loader, definition->module))
            return true;
    return map_has(&check->defined_by_objects, name);
}

/*
 * Checks a reference that no linked library defines. A plugin or an object may rely on a library
 * that it does not link.
 */
static void check_unlinked(UserCheck *check, const ReleaseUser *user, const Symbol *symbol,
                           Stage stage)
{
    const LibraryPair *pair = map_get(&check->removed, symbol->name);
    if (!pair || !user->module->is_in_tree || symbol->version ||
        user->module->binary->kind == BINARY_PROGRAM ||
        pair_removal(pair, symbol->name)->moved_to || is_defined_by_a_user(check, symbol->name))
        return;
    const bool lacks_library =
        user->before && upgrade_loader_lacks_library(check->loader, user->before);
    vec_push(
        check->arena, &check->breakage.breaks,
        (BrokenReference){user->module, pair, symbol->name, NULL, stage,
                          lacks_library ? UNCERTAINTY_MISSING_LIBRARY : UNCERTAINTY_NOT_LINKED});
}

static void check_reference(UserCheck *check, const ReleaseUser *user, const Symbol *symbol,
                            Stage stage)
{
    const ModuleSymbol *source = binder_lookup(check->binder, user->before, symbol);
    const LibraryPair *pair = upgrade_loader_pair(check->loader, source ? source->module : NULL);
    if (!source)
        check_unlinked(check, user, symbol, stage);
    if (!pair || (!pair->new &&is_lost(user, pair)) ||
        binder_lookup(check->binder, user->after, symbol))
        return;
    /* A user that must be relinked anyway will then get the new versions. */
    const bool is_relinked =
        is_lost(user, pair) ||
        (symbol->version && strings_contain(&user->lost_versions, symbol->version));
    const Symbol unversioned = {.name = symbol->name};
    const ModuleSymbol *other = binder_lookup(check->binder, user->after, &unversioned);
    const bool has_other_version = other && (other->module != user->module || !symbol->is_defined);
    if (is_relinked && has_other_version)
        return;
    const bool lacks_library = upgrade_loader_lacks_library(check->loader, user->after) &&
                               !upgrade_loader_lacks_library(check->loader, user->before);
    vec_push(check->arena, &check->breakage.breaks,
             (BrokenReference){user->module, pair, symbol->name,
                               has_other_version ? symbol->version : NULL, stage,
                               lacks_library ? UNCERTAINTY_MISSING_LIBRARY : UNCERTAINTY_NONE});
}

static void check_loadable(UserCheck *check, ReleaseUser *user)
{
    Module *module = user->module;
    check_libraries(check, user);
    check_new_faults(check, user);
    vec_each (symbol, &module->binary->symbols) {
        const SymbolUse use = symbol_is_import(check->arena, module, symbol)
                                  ? module_use(check->arena, module, symbol)
                                  : USE_NEVER;
        if (use != USE_NEVER && symbol->binding != BINDING_WEAK)
            check_reference(check, user, symbol, use == USE_AT_CALL ? STAGE_CALL : STAGE_LOAD);
    }
}

static void check_objects(UserCheck *check, const ReleaseUser *user, const Binary *objects,
                          size_t count)
{
    Map settled = {0};
    for (size_t i = 0; i < count; i++)
        vec_each (symbol, &objects[i].symbols)
            if (symbol_is_extern_definition(symbol) && map_has(&check->removed, symbol->name))
                map_add(check->arena, &settled, symbol->name);
    for (size_t i = 0; i < count; i++)
        vec_each (symbol, &objects[i].symbols)
            if (symbol_is_strong_reference(symbol) && !map_has(&settled, symbol->name))
                check_unlinked(check, user, symbol, STAGE_BUILD);
}

static void check_user(UserCheck *check, ReleaseUser *user)
{
    const Module *module = user->module;
    const Binary *binary = module->binary;
    if (binary->kind == BINARY_ARCHIVE)
        check_objects(check, user, binary->members.at, binary->members.len);
    else if (binary->kind == BINARY_OBJECT)
        check_objects(check, user, binary, 1);
    else if (user->after)
        check_loadable(check, user);
    if (module->problem || binary->opaque)
        report_unchecked(check->upgrade->check->report, module->shown,
                         module->problem ? module->problem : binary->opaque);
}

static void advise_leaving_out(const UserCheck *check)
{
    ConfigureAdvice advice = {.project = project_mca(), .parts = check->breakage.broken_components};
    vec_each (user, &check->users)
        if (advice.parts.len && !advice.configure_args.len)
            advice.configure_args = advice_recorded_arguments(check->arena, user->module->binary);
    advise(check->upgrade->check->report, &advice);
}

bool users_check(const Upgrade *upgrade, const Strings *paths, size_t *count, Error *error)
{
    Arena *arena = upgrade->check->arena;
    InstalledTree tree = {.expected = "a program, a library, an object or a package",
                          .excluded = strings_of(arena, upgrade->old.real, upgrade->new.real)};
    if (!upgrade_read(upgrade, &tree, paths, error))
        return false;
    UserCheck check = {upgrade, arena, upgrade_loader_create(upgrade, &tree.files),
                       .breakage.upgrade = upgrade};
    check.binder = binder_create(check.loader->model, upgrade->check->engine);
    vec_each (pair, &upgrade->pairs)
        vec_each (removal, &pair->removals)
            if (removal->kinds & NAME_HOST && !map_has(&check.removed, removal->name))
                map_put(arena, &check.removed, removal->name, pair);
    vec_each (file, &tree.files)
        if ((*file)->binary)
            add_user(&check, loader_add(check.loader->model, *file));
    *count = check.users.len;
    for (size_t i = 0; i < check.users.len; i++)
        load_user(&check, i);
    vec_each (user, &check.users)
        check_user(&check, user);
    breaks_report(&check.breakage);
    advise_leaving_out(&check);
    return true;
}
