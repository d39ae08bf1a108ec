#include "checks/predict/scope.h"

#include "base/path.h"

static void add_library(Arena *arena, SymbolScope *scope, LinkFile *library)
{
    vec_each (known, &scope->libraries)
        if (*known == library)
            return;
    vec_push(arena, &scope->libraries, library);
}

static void add_target(Arena *arena, SymbolScope *scope, LinkTarget *target)
{
    if (!targets_contain(&scope->targets, target))
        vec_push(arena, &scope->targets, target);
}

static SymbolScope *new_scope(Arena *arena, LinkTarget *self)
{
    SymbolScope *scope = arena_new(arena, SymbolScope);
    scope->self = self;
    add_target(arena, scope, self);
    return scope;
}

static void add_inputs(Arena *arena, SymbolScope *scope, const LinkTarget *target)
{
    vec_each (library, &target->direct)
        add_target(arena, scope, *library);
    vec_each (input, &target->job->inputs)
        if (!input->file->is_provided)
            add_library(arena, scope, input->file);
}

const SymbolScope *scope_of_link(ScopeFinder *finder, LinkTarget *linked, LinkTarget *holder)
{
    Arena *arena = finder->arena;
    SymbolScope *scope = new_scope(arena, holder);
    add_inputs(arena, scope, linked);
    if (linked == holder)
        return scope; /* an object gets no symbol from a library that is not on the line */
    scope->program = linked;
    add_target(arena, scope, linked);
    vec_each (loaded, &linked->resolution.loaded) {
        if (target_of_file(loaded->file))
            add_target(arena, scope, target_of_file(loaded->file));
        else if (loaded->is_indirect)
            add_library(arena, scope, loaded->file);
    }
    return scope;
}

/* TARGET and the tree's libraries that are loaded with it: not those that --as-needed dropped. */
static const LinkTargets *loaded_with(ScopeFinder *finder, LinkTarget *target)
{
    if (!finder->closures)
        finder->closures = arena_array(finder->arena, LinkTargets, finder->graph->targets.len);
    LinkTargets *closure = &finder->closures[target->number];
    if (closure->len)
        return closure;
    vec_push(finder->arena, closure, target);
    for (size_t i = 0; i < closure->len; i++) {
        vec_each (loaded, &closure->at[i]->resolution.loaded) {
            LinkTarget *library = loaded->is_needed ? target_of_file(loaded->file) : NULL;
            if (library && !targets_contain(closure, library))
                vec_push(finder->arena, closure, library);
        }
    }
    return closure;
}

static const LinkFiles *needed_by(ScopeFinder *finder, const LinkJob *job, const LinkFile *user)
{
    LinkFiles *needed = map_get(&finder->needed, user->path);
    if (needed)
        return needed;
    needed = map_obtain(finder->arena, &finder->needed, user->path, LinkFiles);
    for (size_t i = 0; user->binary && i < user->binary->needed.len; i++) {
        LinkFile *found = linker_find_needed(finder->graph->linker, finder->arena, job, user,
                                             user->binary->needed.at[i]);
        if (found && !found->is_provided)
            vec_push(finder->arena, needed, found);
    }
    return needed;
}

static void add_loaded(ScopeFinder *finder, SymbolScope *scope, LinkTarget *target)
{
    const LinkTargets *closure = loaded_with(finder, target);
    vec_each (each, closure) {
        size_t next = scope->libraries.len;
        if (*each != scope->self && targets_contain(&scope->targets, *each))
            continue;
        add_target(finder->arena, scope, *each);
        vec_each (loaded, &(*each)->resolution.loaded)
            if (loaded->is_needed && !loaded->file->is_provided)
                add_library(finder->arena, scope, loaded->file);
        for (; next < scope->libraries.len; next++) {
            const LinkFiles *needed = needed_by(finder, (*each)->job, scope->libraries.at[next]);
            vec_each (library, needed)
                add_library(finder->arena, scope, *library);
        }
    }
}

/* Some trees link their plugins as plain libraries, and install them in a folder below lib. */
static bool is_opened_by_name(const LinkTarget *target)
{
    const char *dir = target->step->options.libtool.install_dir;
    return target->kind == TARGET_PLUGIN ||
           (target->kind == TARGET_LIBRARY && dir && name_matches(dir, "*/lib/?* */lib64/?*") &&
            !name_matches(path_base(dir), "lib lib64 *-linux-*"));
}

/* A library that only plugins link is not there until one of them is; a sibling cannot count on it.
 */
static const bool *residents(ScopeFinder *finder)
{
    const LinkTargets *targets = &finder->graph->targets;
    if (finder->is_resident)
        return finder->is_resident;
    bool *is_resident = finder->is_resident = arena_array(finder->arena, bool, targets->len);
    vec_each (target, targets)
        is_resident[(*target)->number] = !is_opened_by_name(*target);
    vec_each (user, targets)
        vec_each (library, &(*user)->direct)
            is_resident[(*library)->number] &= !is_opened_by_name(*user);
    vec_each (user, targets)
        vec_each (library, &(*user)->direct)
            is_resident[(*library)->number] |= (*user)->kind == TARGET_PROGRAM;
    return is_resident;
}

/* Which program loads which plugin is decided at run time, so any of the tree's may be the host. */
static const SymbolScope *scope_of_process(ScopeFinder *finder, LinkTarget *guest)
{
    SymbolScope *scope = new_scope(finder->arena, guest);
    const bool *is_resident = residents(finder);
    add_loaded(finder, scope, guest);
    vec_each (each, &finder->graph->targets) {
        scope->has_host |= (*each)->kind == TARGET_PROGRAM;
        if (is_resident[(*each)->number] || targets_contain(loaded_with(finder, *each), guest))
            add_loaded(finder, scope, *each);
    }
    return scope;
}

SymbolScopes scopes_at_load(ScopeFinder *finder, LinkTarget *target)
{
    SymbolScopes scopes = {0};
    vec_each (program, &finder->graph->targets) {
        if ((*program)->kind != TARGET_PROGRAM ||
            !targets_contain(loaded_with(finder, *program), target))
            continue;
        SymbolScope *scope = new_scope(finder->arena, target);
        scope->program = *program == target ? NULL : *program;
        scope->has_host = true;
        add_loaded(finder, scope, *program);
        vec_push(finder->arena, &scopes, scope);
    }
    if (!scopes.len)
        vec_push(finder->arena, &scopes, scope_of_process(finder, target));
    return scopes;
}
