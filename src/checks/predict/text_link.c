/*
 * For the core, each target is an owner of offers. A first join looks for each need in its own
 * target and in what that links. A second takes what is left to each program, shared library or
 * plugin that the target ends up in.
 */
#include "checks/predict/text_link.h"

/* The owners that follow the targets. */
enum {
    OWNER_ANYWHERE,  /* units that are in no target that we know of */
    OWNER_CONFIGURE, /* archives that configure puts into some link */
    OWNER_HOST,      /* all that a process may have when it loads a library or plugin */
    OWNER_BUILT,     /* every unit */
};

typedef VEC(uint32_t) Owners;
typedef VEC(TextUndefined) TextNeeds;

typedef struct {
    const TextPlan *plan;
    Arena *arena;
    Names offers;
    Scopes scopes;
    uint32_t *own_scopes, *linked_scopes; /* by target: 1 + the number of its scope; or 0 */
    unsigned *visits, visit;              /* by target: the last walk that came by */
    Map *pulled; /* by target: the paths of the units that its link takes */
} TextLinker;

static uint32_t extra_owner(const TextLinker *linker, uint32_t owner)
{
    return (uint32_t)linker->plan->targets.len + owner;
}

/* STARTS, and all that they link; or, UPWARDS, all that link them. */
static TextTargets closure_of(TextLinker *linker, const TextTargets *starts, bool is_upwards)
{
    TextTargets all = {0};
    linker->visit++;
    const TextTargets *next = starts;
    for (size_t i = 0;; i++) {
        vec_each (target, next) {
            if (linker->visits[(*target)->number] != linker->visit)
                vec_push(linker->arena, &all, *target);
            linker->visits[(*target)->number] = linker->visit;
        }
        if (i == all.len)
            return all;
        next = is_upwards ? &all.at[i]->dependents : &all.at[i]->libraries;
    }
}

static TextTargets closure_of_one(TextLinker *linker, const TextTarget *target, bool is_upwards)
{
    return closure_of(linker, &(TextTargets){&linker->plan->targets.at[target->number], 1, 1},
                      is_upwards);
}

static bool is_in_part(const TextLinker *linker, const TextTarget *target)
{
    return tree_part_of(linker->arena, linker->plan->prediction->tree, target->written->path);
}

/* A program, or a library that is there for the programs of others. */
static bool is_host(const TextLinker *linker, const TextTarget *target)
{
    if (target->written->kind == TARGET_PROGRAM)
        return !target->written->is_optional;
    return target->written->kind == TARGET_LIBRARY && !is_in_part(linker, target);
}

/* A component that may be built as a plugin is not there for others, even if it may be built in. */
static bool may_stand_alone(const TextUnit *unit)
{
    vec_each (target, &unit->targets)
        if ((*target)->written->kind == TARGET_PLUGIN || (*target)->written->kind == TARGET_LIBRARY)
            return true;
    return false;
}

static void offer(TextLinker *linker, const TextUnit *unit, uint32_t owner)
{
    vec_each (symbol, &unit->symbols.offers)
        vec_push(linker->arena, &linker->offers, name_of(symbol->name, owner));
}

static void gather_offers(TextLinker *linker)
{
    TextTargets hosts = {0}, configured = {0};
    vec_each (target, &linker->plan->targets) {
        vec_each (unit, &(*target)->units)
            offer(linker, *unit, (*target)->number);
        if (is_host(linker, *target))
            vec_push(linker->arena, &hosts, *target);
        else if ((*target)->is_linked_by_configure &&
                 !((*target)->units.len && may_stand_alone((*target)->units.at[0])))
            vec_push(linker->arena, &configured, *target);
    }
    for (uint32_t owner = OWNER_CONFIGURE; owner <= OWNER_HOST; owner++) {
        const TextTargets all =
            closure_of(linker, owner == OWNER_HOST ? &hosts : &configured, false);
        vec_each (target, &all)
            vec_each (unit, &(*target)->units)
                offer(linker, *unit, extra_owner(linker, owner));
    }
    vec_each (unit, &linker->plan->units)
        offer(linker, *unit,
              extra_owner(linker, (*unit)->targets.len ? OWNER_BUILT : OWNER_ANYWHERE));
}

static uint32_t add_scope(TextLinker *linker, const TextTargets *targets, bool has_host)
{
    Owners owners = {0};
    bool is_open = has_host;
    vec_each (target, targets) {
        vec_push(linker->arena, &owners, (*target)->number);
        is_open |= (*target)->has_open_link;
    }
    vec_push(linker->arena, &owners, extra_owner(linker, OWNER_ANYWHERE));
    if (is_open)
        vec_push(linker->arena, &owners, extra_owner(linker, OWNER_CONFIGURE));
    if (has_host)
        vec_push(linker->arena, &owners, extra_owner(linker, OWNER_HOST));
    return scopes_add(linker->arena, &linker->scopes, owners.at, owners.len);
}

static uint32_t own_scope(TextLinker *linker, const TextTarget *target)
{
    uint32_t *scope = &linker->own_scopes[target->number];
    if (!*scope) {
        const TextTargets linked = closure_of_one(linker, target, false);
        *scope = 1 + add_scope(linker, &linked, false);
    }
    return *scope - 1;
}

static bool forbids_undefined(const TextTarget *target)
{
    vec_each (flag, &target->written->flags)
        if (name_matches(*flag, "-Wl,*--no-undefined* -Wl,*-z,defs* -Wl,*-zdefs*"))
            return true;
    return target->written->kind == TARGET_PROGRAM;
}

/* A library may count on whatever links it, and on the process that loads it. */
static uint32_t linked_scope(TextLinker *linker, const TextTarget *target)
{
    if (forbids_undefined(target))
        return own_scope(linker, target);
    uint32_t *scope = &linker->linked_scopes[target->number];
    if (!*scope && target->is_linked_by_configure) { /* beside who knows what */
        const uint32_t owners[] = {extra_owner(linker, OWNER_BUILT),
                                   extra_owner(linker, OWNER_ANYWHERE)};
        *scope = 1 + scopes_add(linker->arena, &linker->scopes, owners, COUNT_OF(owners));
    } else if (!*scope) {
        const TextTargets users = closure_of_one(linker, target, true);
        const TextTargets linked = closure_of(linker, &users, false);
        *scope = 1 + add_scope(linker, &linked, true);
    }
    return *scope - 1;
}

static TextNeeds join(TextLinker *linker, const TextNeeds *needs,
                      uint32_t (*scope_of)(TextLinker *, const TextTarget *))
{
    Names names = {0};
    vec_reserve(linker->arena, &names, needs->len);
    vec_each (need, needs)
        vec_push(linker->arena, &names, name_of(need->need->name, scope_of(linker, need->linked)));
    const uint32_t *matches = engine_match(linker->plan->prediction->check->engine, linker->arena,
                                           &names, &linker->offers, &linker->scopes);
    TextNeeds left = {0};
    for (size_t i = 0; i < needs->len; i++)
        if (matches[i] == NO_MATCH)
            vec_push(linker->arena, &left, needs->at[i]);
    return left;
}

/* Each of NEEDS, once for each link that has to satisfy it; the nearest come first. */
static TextNeeds needs_by_link(TextLinker *linker, const TextNeeds *needs)
{
    TextNeeds all = {0};
    TextTargets users = {0};
    vec_each (need, needs) {
        if (!users.len || users.at[0] != need->target)
            users = closure_of_one(linker, need->target, true);
        vec_each (user, &users) {
            if ((*user)->written->kind == TARGET_ARCHIVE && !(*user)->is_linked_by_configure)
                continue;
            if ((*user)->written->is_optional && !need->unit->is_optional)
                continue;
            vec_push(linker->arena, &all, *need);
            vec_last(&all)->linked = *user;
        }
    }
    return all;
}

/* The units of PROGRAM's shared libraries, and of its archives those that are needed. */
static void pull_members(TextLinker *linker, const TextTarget *program, Map *pulled)
{
    Arena *arena = linker->arena;
    const TextTargets linked = closure_of_one(linker, program, false);
    Map definers = {0};
    TextTargets shared = {0};
    vec_each (target, &linked) {
        if ((*target)->written->kind != TARGET_ARCHIVE && *target != program)
            vec_push(arena, &shared, *target);
        vec_each (unit, &(*target)->units)
            vec_each (symbol, &(*unit)->symbols.offers)
                if (!map_has(&definers, symbol->name))
                    map_put(arena, &definers, symbol->name, *unit);
    }
    TextTargets whole = closure_of(linker, &shared, false);
    if (linked.len)
        vec_push(arena, &whole, linked.at[0]);
    vec_each (target, &whole)
        vec_each (unit, &(*target)->units)
            map_put(arena, pulled, (*unit)->source->path, *unit);
    TextUnit *start = map_get(&definers, "main");
    if (start)
        map_put(arena, pulled, start->source->path, start);
    for (size_t i = 0; i < pulled->entries.len; i++) {
        const TextUnit *unit = pulled->entries.at[i].value;
        vec_each (need, &unit->symbols.needs) {
            TextUnit *definer = need->truth == TRUTH_YES ? map_get(&definers, need->name) : NULL;
            if (definer)
                map_put(arena, pulled, definer->source->path, definer);
        }
    }
}

static bool is_linked_in(TextLinker *linker, const TextUndefined *need)
{
    if (need->linked->written->kind != TARGET_PROGRAM || need->linked == need->target)
        return true;
    Map *pulled = &linker->pulled[need->linked->number];
    if (!pulled->entries.len)
        pull_members(linker, need->linked, pulled);
    return map_has(pulled, need->unit->source->path);
}

static TextNeeds gather_needs(const TextLinker *linker, Map *names,
                              bool (*is_own)(void *, const TextNeed *), void *data)
{
    TextNeeds needs = {0};
    vec_each (target, &linker->plan->targets) {
        vec_each (unit, &(*target)->units) {
            vec_each (need, &(*unit)->symbols.needs) {
                if (need->truth != TRUTH_YES || !is_own(data, need))
                    continue;
                map_add(linker->arena, names, need->name);
                vec_push(linker->arena, &needs,
                         (TextUndefined){*unit, need, *target, .linked = *target});
            }
        }
    }
    return needs;
}

/* From each name to an offer of it, or to NULL if its offers do not surely have one form. */
static Map uniform_offers(const TextLinker *linker)
{
    Map offers = {0};
    vec_each (unit, &linker->plan->units) {
        vec_each (symbol, &(*unit)->symbols.offers) {
            const bool is_first = !map_has(&offers, symbol->name);
            const TextOffer *earlier = map_get(&offers, symbol->name);
            const bool is_alike = is_first || (earlier && earlier->form == symbol->form);
            map_put(linker->arena, &offers, symbol->name, is_alike ? symbol : NULL);
        }
    }
    return offers;
}

/* The needs of C that only C++ defines, and the other way round. */
static TextNeeds unlike_needs(const TextLinker *linker, const TextNeeds *needs)
{
    bool has_cxx = false;
    vec_each (unit, &linker->plan->units)
        has_cxx |= is_c_family((*unit)->source->path) && !str_ends((*unit)->source->path, ".c");
    const Map offers = has_cxx ? uniform_offers(linker) : (Map){0};
    TextNeeds unlike = {0};
    vec_each (need, needs) {
        const TextOffer *symbol = map_get(&offers, need->need->name);
        const SymbolForm form = need->need->form;
        if (symbol && need->need->is_declared && !symbol->entity->scope &&
            ((form == FORM_PLAIN && symbol->form == FORM_MANGLED) ||
             (form == FORM_MANGLED && symbol->form == FORM_PLAIN &&
              need->need->use->scoping == USE_PLAIN))) {
            vec_push(linker->arena, &unlike, *need);
            vec_last(&unlike)->unlike = symbol;
        }
    }
    return unlike;
}

TextLink text_link(const TextPlan *plan, bool (*is_own)(void *, const TextNeed *), void *data)
{
    Arena *arena = arena_create();
    const size_t count = plan->targets.len;
    TextLinker linker = {plan,
                         arena,
                         .own_scopes = arena_array(arena, uint32_t, count),
                         .linked_scopes = arena_array(arena, uint32_t, count),
                         .visits = arena_array(arena, unsigned, count),
                         .pulled = arena_array(arena, Map, count)};
    gather_offers(&linker);
    Map names = {0}, reported = {0};
    const TextNeeds needs = gather_needs(&linker, &names, is_own, data);
    const TextNeeds open = join(&linker, &needs, own_scope), linked = needs_by_link(&linker, &open);
    TextNeeds left = join(&linker, &linked, linked_scope);
    const TextNeeds unlike = unlike_needs(&linker, &needs);
    vec_each (need, &unlike)
        vec_push(arena, &left, *need);
    TextLink link = {.name_count = names.entries.len};
    vec_each (need, &left) {
        const char *key = str_format(arena, "%zu %s", need->unit->source->number, need->need->name);
        if (!map_has(&reported, key) && is_linked_in(&linker, need) &&
            map_add(arena, &reported, key))
            vec_push(plan->prediction->arena, &link.undefined, *need);
    }
    arena_destroy(arena);
    return link;
}
