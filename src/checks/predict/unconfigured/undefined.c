/*
 * Matches the references of all units against their definitions.
 *
 * Configure decides the inputs of each link, so a definition in any library counts for every unit,
 * and link order is ignored. The only restriction is that a program's definitions are not available
 * to other programs.
 */
#include "checks/predict/unconfigured/undefined.h"

typedef struct {
    const PlannedUnit *unit;
    SymbolForm form;
} DefinitionOrigin;

typedef struct {
    const BuildPlan *plan;
    Arena *arena;
    Names definitions; /* tagged with the number of their program, or one shared number */
    VEC(DefinitionOrigin) origins; /* parallel to `definitions` */
} DefinitionTable;

static bool is_program(const PlannedTarget *target)
{
    return target->automake->kind == TARGET_PROGRAM;
}

static uint32_t owner_of(const BuildPlan *plan, const PlannedTarget *target)
{
    return target && is_program(target) ? target->number : (uint32_t)plan->targets.len;
}

/* Skips repeats within one owner, since thousands of units may get a definition from one header. */
static DefinitionTable gather_definitions(const BuildPlan *plan, Arena *arena)
{
    DefinitionTable all = {plan, .arena = arena};
    vec_reserve(arena, &all.origins, plan->units.len + 1);
    /* by atom: the owner plus 1 */
    uint32_t *last_owner = arena_array(arena, uint32_t, atom_count());
    vec_each (unit, &plan->units) {
        for (size_t i = 0; i < (*unit)->targets.len || !i; i++) {
            const uint32_t owner =
                owner_of(plan, (*unit)->targets.len ? (*unit)->targets.at[i] : NULL);
            vec_each (definition, &(*unit)->summary.definitions) {
                if (last_owner[definition->name] == owner + 1)
                    continue;
                last_owner[definition->name] = owner + 1;
                vec_push(arena, &all.definitions, name_of(atom_text(definition->name), owner));
                vec_push(arena, &all.origins, (DefinitionOrigin){*unit, definition->form});
            }
        }
    }
    return all;
}

/*
 * Adds the scope of the definitions that TARGET can use. A library may use those of any program,
 * except for a test program that does not link it.
 */
static uint32_t add_scope(const BuildPlan *plan, Arena *arena, Scopes *scopes,
                          const PlannedTarget *target)
{
    VEC(uint32_t) owners = {0};
    vec_push(arena, &owners, owner_of(plan, NULL));
    const bool is_closed =
        is_program(target) && !target->has_open_link && !target->automake->has_unknown_sources;
    vec_each (other, &plan->targets)
        if (is_program(*other) &&
            (*other == target ||
             (!is_closed && (!(*other)->automake->is_optional || target->automake->is_optional))))
            vec_push(arena, &owners, (*other)->number);
    vec_each (user, &target->dependents)
        vec_push(arena, &owners, owner_of(plan, *user));
    return scopes_add(arena, scopes, owners.at, owners.len);
}

/* Returns true if all objects of TARGET are linked, and not just the archive members in use. */
static bool is_taken_whole(const PlannedTarget *target, int depth)
{
    if (target->automake->kind != TARGET_ARCHIVE || target->is_linked_by_configure)
        return true;
    vec_each (user, &target->dependents)
        if (depth && !is_program(*user) && is_taken_whole(*user, depth - 1))
            return true;
    return false;
}

typedef struct {
    UndefinedUses all;
    const uint32_t *matches;
} MatchedUses;

/* Returns an array, by source number, that says whether a link takes the source's object. */
static bool *find_linked(const DefinitionTable *definitions, const MatchedUses *uses)
{
    enum { MAX_ARCHIVE_DEPTH = 6 };
    const BuildPlan *plan = definitions->plan;
    bool *is_linked = arena_array(definitions->arena, bool, plan->prediction->sources->all.len);
    vec_each (target, &plan->targets)
        for (size_t i = is_taken_whole(*target, MAX_ARCHIVE_DEPTH) ? 0 : SIZE_MAX;
             i < (*target)->units.len; i++)
            is_linked[(*target)->units.at[i]->source->number] = true;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (size_t i = 0; i < uses->all.len; i++) {
            const UndefinedUse *user = &uses->all.at[i];
            const PlannedUnit *definer = uses->matches[i] == NO_MATCH
                                             ? NULL
                                             : definitions->origins.at[uses->matches[i]].unit;
            if (definer && !is_linked[definer->source->number] &&
                is_linked[user->unit->source->number] &&
                !(user->use->conditions & TOKEN_IS_UNCERTAIN) &&
                (!user->unit->is_optional || definer->is_optional))
                has_grown = is_linked[definer->source->number] = true;
        }
    }
    return is_linked;
}

/* Returns true if USE is in C++ and all definitions are in C, or the other way round. */
static bool has_linkage_mismatch(const DefinitionTable *definitions, const NameUse *use,
                                 uint32_t match)
{
    const SymbolForm form = definitions->origins.at[match].form;
    if (!use->is_declared || !use->form || !form || form == use->form)
        return false;
    const Atom name = atom_of(use->name);
    vec_each (unit, &definitions->plan->units)
        vec_each (definition, &(*unit)->summary.definitions)
            if (definition->name == name && definition->form != form)
                return false;
    return true;
}

static MatchedUses match_uses(const DefinitionTable *definitions)
{
    const BuildPlan *plan = definitions->plan;
    Arena *arena = definitions->arena;
    MatchedUses uses = {0};
    Names names = {0};
    Scopes scopes = {0};
    size_t count = 0;
    vec_each (target, &plan->targets)
        vec_each (unit, &(*target)->units)
            count += (*unit)->summary.references.len;
    vec_reserve(arena, &uses.all, count);
    vec_reserve(arena, &names, count);
    vec_each (target, &plan->targets) {
        const uint32_t scope = add_scope(plan, arena, &scopes, *target);
        vec_each (unit, &(*target)->units) {
            vec_each (use, &(*unit)->summary.references) {
                vec_push(arena, &uses.all, (UndefinedUse){*unit, use, .target = *target});
                vec_push(arena, &names, name_of(use->name, scope));
            }
        }
    }
    uses.matches = engine_match(plan->prediction->check->engine, arena, &names,
                                &definitions->definitions, &scopes);
    return uses;
}

/*
 * Keeps in USES only the selected names that nothing else could define. If part of the tree was
 * unreadable, that part might define them, so they are reported as unchecked instead.
 */
static void drop_possibly_defined(OtherDefinitions *others, UndefinedUses *uses)
{
    const Check *check = others->plan->prediction->check;
    const bool has_unreadable = check->report->unchecked.len;
    other_definitions_scan(others, uses);
    size_t kept = 0;
    vec_each (undefined, uses) {
        if (!selection_has(&others->plan->prediction->selection, undefined->unit->source->path))
            continue;
        const char *name = undefined->use->name, *definer = other_definition_of(others, undefined);
        if (definer)
            context_trace(check->context, "%s, in %s, is not reported: it may come from %s", name,
                          undefined->unit->source->path, definer);
        else if (has_unreadable)
            report_unchecked(check->report, name, "no readable file that is built defines it");
        else
            uses->at[kept++] = *undefined;
    }
    uses->len = kept;
}

UndefinedNames undefined_names_find(const BuildPlan *plan)
{
    OtherDefinitions others = other_definitions_create(plan);
    Arena *arena = arena_create();
    const DefinitionTable definitions = gather_definitions(plan, arena);
    const MatchedUses uses = match_uses(&definitions);
    Map own_names = {0}, reported = {0};
    const bool *is_linked = find_linked(&definitions, &uses);
    UndefinedNames undefined = {0};
    for (size_t i = 0; i < uses.all.len; i++) {
        UndefinedUse candidate = uses.all.at[i];
        const uint32_t match = uses.matches[i];
        if (match == NO_MATCH && !is_own_name(&others, candidate.use))
            continue;
        map_add(arena, &own_names, candidate.use->name);
        candidate.other_linkage =
            match != NO_MATCH && has_linkage_mismatch(&definitions, candidate.use, match)
                ? definitions.origins.at[match].unit
                : NULL;
        if ((match == NO_MATCH || candidate.other_linkage) &&
            is_linked[candidate.unit->source->number] &&
            map_add(
                arena, &reported,
                str_format(arena, "%zu %s", candidate.unit->source->number, candidate.use->name)))
            vec_push(plan->prediction->arena, &undefined.uses, candidate);
    }
    undefined.name_count = own_names.entries.len;
    arena_destroy(arena);
    drop_possibly_defined(&others, &undefined.uses);
    return undefined;
}
