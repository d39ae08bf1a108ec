/*
 * Configure decides what each link is given, so a definition in any library counts for every unit.
 * Only what a program defines is known not to reach another program.
 */
#include "checks/predict/unconfigured/undefined.h"

typedef struct {
    const TextUnit *unit;
    SymbolForm form;
} OfferOrigin;

typedef struct {
    const TextPlan *plan;
    Arena *arena;
    Names offers; /* whose owners are the programs by their numbers, and one more for all else */
    VEC(OfferOrigin) origins; /* one for each */
} Offers;

static bool is_program(const TextTarget *target)
{
    return target->written->kind == TARGET_PROGRAM;
}

static uint32_t owner_of(const TextPlan *plan, const TextTarget *target)
{
    return target && is_program(target) ? target->number : (uint32_t)plan->targets.len;
}

/* Thousands of units may have a definition from one header, and only the first can be matched. */
static Offers gather_offers(const TextPlan *plan, Arena *arena)
{
    Offers all = {plan, .arena = arena};
    vec_reserve(arena, &all.origins, plan->units.len + 1);
    uint32_t *last_owner = arena_array(arena, uint32_t, atom_count()); /* by atom, and from 1 */
    vec_each (unit, &plan->units) {
        for (size_t i = 0; i < (*unit)->targets.len || !i; i++) {
            const uint32_t owner =
                owner_of(plan, (*unit)->targets.len ? (*unit)->targets.at[i] : NULL);
            vec_each (offer, &(*unit)->facts.offers) {
                if (last_owner[offer->name] == owner + 1)
                    continue;
                last_owner[offer->name] = owner + 1;
                vec_push(arena, &all.offers, name_of(atom_text(offer->name), owner));
                vec_push(arena, &all.origins, (OfferOrigin){*unit, offer->form});
            }
        }
    }
    return all;
}

/* A library may count on the programs, though not on a test that does not even name it. */
static uint32_t add_scope(const TextPlan *plan, Arena *arena, Scopes *scopes,
                          const TextTarget *target)
{
    VEC(uint32_t) owners = {0};
    vec_push(arena, &owners, owner_of(plan, NULL));
    const bool is_closed =
        is_program(target) && !target->has_open_link && !target->written->has_unknown_sources;
    vec_each (other, &plan->targets)
        if (is_program(*other) &&
            (*other == target ||
             (!is_closed && (!(*other)->written->is_optional || target->written->is_optional))))
            vec_push(arena, &owners, (*other)->number);
    vec_each (user, &target->dependents)
        vec_push(arena, &owners, owner_of(plan, *user));
    return scopes_add(arena, scopes, owners.at, owners.len);
}

/* Whether all of TARGET goes into a link, and not just the members that something needs. */
static bool is_taken_whole(const TextTarget *target, int depth)
{
    if (target->written->kind != TARGET_ARCHIVE || target->is_linked_by_configure)
        return true;
    vec_each (user, &target->dependents)
        if (depth && !is_program(*user) && is_taken_whole(*user, depth - 1))
            return true;
    return false;
}

typedef struct {
    VEC(TextUndefined) all;
    const uint32_t *matches;
} Needs;

/* By the number of a source: whether a link takes its object. */
static bool *find_linked(const Offers *offers, const Needs *needs)
{
    enum { DEEPEST_ARCHIVE = 6 };
    const TextPlan *plan = offers->plan;
    bool *is_linked = arena_array(offers->arena, bool, plan->prediction->sources->all.len);
    vec_each (target, &plan->targets)
        for (size_t i = is_taken_whole(*target, DEEPEST_ARCHIVE) ? 0 : SIZE_MAX;
             i < (*target)->units.len; i++)
            is_linked[(*target)->units.at[i]->source->number] = true;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (size_t i = 0; i < needs->all.len; i++) {
            const TextUndefined *need = &needs->all.at[i];
            const TextUnit *definer =
                needs->matches[i] == NO_MATCH ? NULL : offers->origins.at[needs->matches[i]].unit;
            if (definer && !is_linked[definer->source->number] &&
                is_linked[need->unit->source->number] &&
                !(need->need->conditions & TOKEN_IS_UNCERTAIN) &&
                (!need->unit->is_optional || definer->is_optional))
                has_grown = is_linked[definer->source->number] = true;
        }
    }
    return is_linked;
}

/* Whether C alone defines what C++ needs, or the other way round. */
static bool is_unlike(const Offers *offers, const TextUse *need, uint32_t match)
{
    const SymbolForm form = offers->origins.at[match].form;
    if (!need->is_declared || !need->form || !form || form == need->form)
        return false;
    const Atom name = atom_of(need->name);
    vec_each (unit, &offers->plan->units)
        vec_each (offer, &(*unit)->facts.offers)
            if (offer->name == name && offer->form != form)
                return false;
    return true;
}

static Needs match_needs(const Offers *offers)
{
    const TextPlan *plan = offers->plan;
    Arena *arena = offers->arena;
    Needs needs = {0};
    Names names = {0};
    Scopes scopes = {0};
    size_t count = 0;
    vec_each (target, &plan->targets)
        vec_each (unit, &(*target)->units)
            count += (*unit)->facts.needs.len;
    vec_reserve(arena, &needs.all, count);
    vec_reserve(arena, &names, count);
    vec_each (target, &plan->targets) {
        const uint32_t scope = add_scope(plan, arena, &scopes, *target);
        vec_each (unit, &(*target)->units) {
            vec_each (need, &(*unit)->facts.needs) {
                vec_push(arena, &needs.all, (TextUndefined){*unit, need, .target = *target});
                vec_push(arena, &names, name_of(need->name, scope));
            }
        }
    }
    needs.matches =
        engine_match(plan->prediction->check->engine, arena, &names, &offers->offers, &scopes);
    return needs;
}

TextMissing text_missing(const TextPlan *plan, bool (*is_own)(void *, const TextUse *), void *data)
{
    Arena *arena = arena_create();
    const Offers offers = gather_offers(plan, arena);
    const Needs needs = match_needs(&offers);
    Map own_names = {0}, reported = {0};
    const bool *is_linked = find_linked(&offers, &needs);
    TextMissing missing = {0};
    for (size_t i = 0; i < needs.all.len; i++) {
        TextUndefined need = needs.all.at[i];
        const uint32_t match = needs.matches[i];
        if (match == NO_MATCH && !is_own(data, need.need))
            continue;
        map_add(arena, &own_names, need.need->name);
        need.unlike = match != NO_MATCH && is_unlike(&offers, need.need, match)
                          ? offers.origins.at[match].unit
                          : NULL;
        if ((match == NO_MATCH || need.unlike) && is_linked[need.unit->source->number] &&
            map_add(arena, &reported,
                    str_format(arena, "%zu %s", need.unit->source->number, need.need->name)))
            vec_push(plan->prediction->arena, &missing.undefined, need);
    }
    missing.name_count = own_names.entries.len;
    arena_destroy(arena);
    return missing;
}
