/*
 * Text suspects, object code proves. Each round resolves what is known, and for each name that is
 * left compiles the likeliest units that could define it, or else those that could need it. It ends
 * when a round has nothing left to compile.
 */
#include "checks/predict/settle.h"

#include "base/path.h"
#include "checks/predict/definers.h"
#include "checks/predict/suspects.h"
#include "source/users.h"

/* Up to this many CUDA-related units take seconds to compile, so text need not be trusted. */
enum { FEW_UNITS = 16 };

typedef struct {
    Resolver *resolver;
    Units *units;
    Arena *arena;
    Suspects suspects;
    bool checks_all;
    Map users;      /* from a name to its SourceList */
    Map tried_once; /* the keys for which the cheapest user has been compiled */
    Map seen;       /* the keys of this round's gaps */
} Settler;

static bool request_all(const UnitList *units, Effort effort)
{
    bool is_any_new = false;
    vec_each (unit, units)
        is_any_new |= unit_request(*unit, effort);
    return is_any_new;
}

/* One witness is enough for a name in one target, such as one component's library. */
static const char *key_of(Arena *arena, const char *name, const Image *image, const Link *link)
{
    return str_format(arena, "%s %u %s", name, image->number, link ? link->output : "");
}

/* What objects need, then what the text suspects. */
static Wants gather_wants(const Settler *settler)
{
    Wants wants = {0};
    vec_each (image, &settler->resolver->graph->images) {
        vec_each (member, &(*image)->members) {
            if (!member->unit->object)
                continue;
            vec_each (symbol, &member->unit->object->symbols)
                if (symbol_is_need(symbol))
                    vec_push(settler->arena, &wants, (Want){symbol->name, *image, member, NULL});
        }
    }
    vec_each (want, &settler->suspects.wants)
        vec_push(settler->arena, &wants, *want);
    return wants;
}

static const SourceList *users_by_text(Settler *settler, const char *name)
{
    SourceList *users = map_get(&settler->users, name);
    if (!users) {
        users = map_obtain(settler->arena, &settler->users, name, SourceList);
        *users = users_of(settler->units->sources, name);
    }
    return users;
}

/* The units yet to be compiled that may need GAP's name, by the key of each target without a
 * witness. */
static Map possible_users(Settler *settler, const Want *gap)
{
    Map by_target = {0};
    const SourceList *users = users_by_text(settler, gap->name);
    vec_each (user, users) {
        vec_each (member, &gap->image->members) {
            if (member->unit->source != *user || member->unit->object || member->unit->failure)
                continue;
            const char *key = key_of(settler->arena, gap->name, gap->image, member->link);
            if (map_has(&settler->seen, key))
                continue;
            UnitList *units = map_obtain(settler->arena, &by_target, key, UnitList);
            vec_push(settler->arena, units, member->unit);
        }
    }
    return by_target;
}

/* The shortest file goes first, and alone. */
static void request_users(Settler *settler, const char *key, const UnitList *users)
{
    if (!map_add(settler->arena, &settler->tried_once, key)) {
        request_all(users, EFFORT_QUICK);
        return;
    }
    Unit *shortest = users->at[0];
    vec_each (unit, users)
        if (strlen((*unit)->source->text) < strlen(shortest->source->text))
            shortest = *unit;
    unit_request(shortest, EFFORT_EXACT);
}

static bool request_definers(const Settler *settler, const Want *gap, Lead lead)
{
    const UnitList definers = possible_definers(settler->resolver, gap, lead);
    if (lead != LEAD_GENERATED)
        return request_all(&definers, EFFORT_QUICK);
    bool is_any_new = false;
    vec_each (unit, &definers)
        is_any_new |= !(*unit)->failure;
    units_generate(settler->units, &definers);
    return is_any_new;
}

/* Then no witness can prove the name missing, and that unit's failure is what the user must see. */
static bool has_failed_definer(const Settler *settler, const Want *gap)
{
    const UnitList definers = possible_definers(settler->resolver, gap, LEAD_SPELLED);
    vec_each (unit, &definers)
        if ((*unit)->failure && !(*unit)->object)
            return true;
    return false;
}

static bool pursue_suspicion(Settler *settler, const Want *gap)
{
    const Map users = possible_users(settler, gap);
    if (!users.entries.len || has_failed_definer(settler, gap))
        return false;
    if (!request_definers(settler, gap, LEAD_SPELLED) &&
        !request_definers(settler, gap, LEAD_HINTED))
        vec_each (target, &users.entries)
            request_users(settler, target->key, target->value);
    return true;
}

/* An input that no compile makes, such as the output of a device link, may hold the definition. */
static bool make_unknown_inputs(const Settler *settler, const Scope *scope)
{
    bool is_any_new = false;
    vec_each (image, &scope->images)
        is_any_new |= graph_make_unknown_inputs(settler->resolver->graph, *image);
    if (is_any_new)
        *settler->resolver = resolver_create(settler->resolver->survey, settler->resolver->graph,
                                             settler->resolver->trusts_text);
    return is_any_new;
}

static bool pursue_need(const Settler *settler, const Want *gap)
{
    if (has_failed_definer(settler, gap))
        return false;
    /* Without optimisation, code that can never run still has its references. */
    return request_definers(settler, gap, LEAD_SPELLED) ||
           request_definers(settler, gap, LEAD_HINTED) ||
           unit_request(gap->member->unit, EFFORT_EXACT) ||
           make_unknown_inputs(settler, gap->scope) ||
           request_definers(settler, gap, LEAD_GENERATED);
}

/* Exact objects first: they are the ones that stand for their name in the report. */
static Wants relevant_gaps(Settler *settler, const Wants *gaps)
{
    Wants relevant = {0};
    settler->seen = (Map){0};
    for (int pass = EFFORT_EXACT; pass >= EFFORT_NONE; pass--) {
        vec_each (gap, gaps) {
            const Unit *unit = gap->member ? gap->member->unit : NULL;
            if ((int)(unit ? unit->done : EFFORT_NONE) != pass)
                continue;
            const char *key =
                key_of(settler->arena, gap->name, gap->image, unit ? gap->member->link : NULL);
            if (map_has(&settler->seen, key) ||
                (unit && !settler->checks_all &&
                 !is_cuda_need(&settler->suspects, unit, gap->name)))
                continue;
            map_add(settler->arena, &settler->seen, key);
            vec_push(settler->arena, &relevant, *gap);
        }
    }
    return relevant;
}

static void request_first_units(Settler *settler)
{
    if (settler->checks_all) {
        request_all(&settler->units->all, EFFORT_QUICK);
        return;
    }
    settler->suspects = suspects_gather(settler->resolver->survey, settler->resolver->graph);
    settler->resolver->trusts_text = settler->suspects.units.len > FEW_UNITS;
    request_all(settler->resolver->trusts_text ? &settler->suspects.opaque
                                               : &settler->suspects.units,
                EFFORT_QUICK);
}

static size_t count_names(Arena *arena, const Wants *wants)
{
    Map names = {0};
    vec_each (want, wants)
        map_add(arena, &names, want->name);
    return names.entries.len;
}

Settlement settle(Resolver *resolver, bool checks_all)
{
    Settler settler = {.resolver = resolver,
                       .units = resolver->graph->units,
                       .arena = resolver->survey->arena,
                       .checks_all = checks_all};
    request_first_units(&settler);
    for (;;) {
        units_compile(settler.units);
        const Wants wants = gather_wants(&settler), open = resolve(resolver, &wants);
        const Wants gaps = relevant_gaps(&settler, &open);
        Settlement settlement = {.symbol_count = count_names(settler.arena, &wants)};
        bool has_news = false;
        vec_each (gap, &gaps) {
            if (gap->member)
                vec_push(settler.arena, &settlement.gaps, *gap);
            if (gap->member ? pursue_need(&settler, gap) : pursue_suspicion(&settler, gap)) {
                context_trace(resolver->graph->context, "unsettled: %s in %s", gap->name,
                              path_base(gap->image->link->output));
                has_news = true;
            }
        }
        if (!has_news)
            return settlement;
    }
}
