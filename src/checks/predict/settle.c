/*
 * Text suspects, object code proves, and the linker has the last word. Each round resolves what is
 * known. For each name that is left it compiles the likeliest units that could define it, or else
 * one that could need it. When that brings no news, the links in doubt are tried.
 */
#include "checks/predict/settle.h"

#include "checks/predict/cover.h"
#include "checks/predict/definers.h"
#include "checks/predict/device_links.h"
#include "checks/predict/first_units.h"
#include "checks/predict/gencode.h"
#include "checks/predict/objects.h"
#include "checks/predict/resolve.h"
#include "checks/predict/suspicion.h"
#include "checks/predict/verify.h"

/* With more, it is cheaper to ask one user whether a need is real. */
enum { FEW_DEFINERS = 3 };

typedef enum { PURSUIT_NEW, PURSUIT_BUSY, PURSUIT_DISMISSED, PURSUIT_EXHAUSTED } Pursuit;

typedef struct {
    LinkGraph *graph;
    Map suspected; /* the identifiers that the text has ever found open */

    /* For one round. */
    Arena *arena;
    Map witnessed; /* the identifiers that real code has open: alone, and each with its link */
    Map pursuits;  /* from a name in a scope to how far the search for its definer has come */
    Map assumed;   /* each name, with the unit that it has just been credited to */
    Cover users;
    bool has_news;
} Settler;

/* A definition in a header has hundreds of them, and the first will do. Each round takes more. */
static bool request_some(const Settler *settler, const OpenReference *reference,
                         const PlannedObjects *definers)
{
    size_t count = 0, most = FEW_DEFINERS;
    vec_each (object, definers)
        most += (*object)->unit->object ? 3 : 0;
    vec_each (object, definers)
        count +=
            count < most && !(*object)->unit->object && unit_request((*object)->unit, EFFORT_QUICK);
    if (count)
        context_trace(settler->graph->context, "seeking a definition of %s for %s in %s",
                      reference->name, target_name(reference->scope->self),
                      str_count(settler->arena, count, "unit"));
    return count;
}

static bool generate_all(const Settler *settler, const PlannedObjects *objects)
{
    UnitList units = {0};
    vec_each (object, objects)
        if (!(*object)->unit->failure)
            vec_push(settler->arena, &units, (*object)->unit);
    units_generate(settler->graph->units, &units);
    return units.len > 0;
}

static bool is_macro(const Settler *settler, const char *identifier)
{
    return sources_find(settler->graph->prediction->sources, identifier, ENTITY_MACRO);
}

/* Whether OBJECT spells out a definition that a macro turns into NAME, as in a bundled library. */
static bool renames_to(const Settler *settler, const PlannedObject *object, const char *name)
{
    vec_each (symbol, &object->expected)
        if (symbol->is_defined && !str_eq(symbol->name, name) && str_ends(name, symbol->name) &&
            is_macro(settler, symbol->name) && !map_has(&settler->suspected, symbol->name))
            return true;
    return false;
}

/*
 * Each object has needs that the text knows by other names, and has found met. To prove those too
 * would lead from unit to unit through the whole tree.
 */
static bool trust_one(Settler *settler, const OpenReference *reference,
                      const PlannedObjects *definers)
{
    const char *name = reference->name;
    if (is_suspicion(reference) ||
        map_has(&settler->suspected, identifier_of(settler->arena, name)))
        return false;
    vec_each (each, definers) {
        PlannedObject *object = *each;
        const char *key = str_format(settler->arena, "%s %zu", name, object->unit->compile->number);
        if (map_has(&settler->assumed, key) ||
            (object->unit->wanted > object->unit->done && !object->unit->failure))
            return true; /* the next round will tell */
        if (object->unit->wanted || object->unit->object || object_expects(object, name, true))
            continue;
        if (str_starts(name, "_Z") ? object->unit->language != LANGUAGE_C
                                   : renames_to(settler, object, name)) {
            object_assume(settler->graph, object, name);
            map_add(settler->arena, &settler->assumed, key);
            return true;
        }
    }
    return false;
}

/* A compiled definer has the name as a macro made it, which is not how its users are written. */
static bool is_met_under_another_name(const Settler *settler, const OpenReference *reference,
                                      const PlannedObjects *definers)
{
    if (!is_suspicion(reference) || !is_macro(settler, reference->name))
        return false;
    vec_each (definer, definers) {
        const Binary *object = (*definer)->unit->object;
        for (size_t i = 0; object && i < object->symbols.len; i++) {
            const Symbol *symbol = &object->symbols.at[i];
            if (symbol_is_offer(symbol) && !str_eq(symbol->name, reference->name) &&
                strstr(symbol->name, reference->name))
                return true;
        }
    }
    return false;
}

static Pursuit seek_definers(Settler *settler, const OpenReference *reference)
{
    const LinkGraph *graph = settler->graph;
    const PlannedObjects spelled =
        possible_definers(graph, settler->arena, reference, DEFINER_SPELLED);
    if (is_suspicion(reference) && spelled.len > FEW_DEFINERS)
        return PURSUIT_EXHAUSTED;
    if (trust_one(settler, reference, &spelled) || request_some(settler, reference, &spelled))
        return PURSUIT_BUSY;
    vec_each (object, &spelled) /* then nothing can prove the name missing */
        if ((*object)->unit->failure)
            return PURSUIT_DISMISSED;
    if (is_met_under_another_name(settler, reference, &spelled))
        return PURSUIT_DISMISSED;
    /* What the tree does not even declare is seldom a symbol at all. One user will tell. */
    if (is_suspicion(reference) &&
        !sources_meanings(graph->prediction->sources,
                          identifier_of(settler->arena, reference->name)))
        return PURSUIT_EXHAUSTED;
    const PlannedObjects hinted =
        possible_definers(graph, settler->arena, reference, DEFINER_HINTED);
    if (is_suspicion(reference) && hinted.len > FEW_DEFINERS)
        return PURSUIT_EXHAUSTED;
    if (trust_one(settler, reference, &hinted) || request_some(settler, reference, &hinted))
        return PURSUIT_BUSY;
    if (is_suspicion(reference))
        return PURSUIT_EXHAUSTED;
    const PlannedObjects unwritten =
        possible_definers(graph, settler->arena, reference, DEFINER_GENERATED);
    if (generate_all(settler, &unwritten))
        return PURSUIT_BUSY;
    const PlannedObject *user = object_of_file(reference->referrer);
    if (user && user->unit->done < EFFORT_EXACT) /* the need may not last */
        return PURSUIT_EXHAUSTED;
    const PlannedObjects rest = possible_definers(graph, settler->arena, reference, DEFINER_ANY);
    return request_some(settler, reference, &rest) ? PURSUIT_BUSY : PURSUIT_EXHAUSTED;
}

static Pursuit pursue_definers(Settler *settler, const OpenReference *reference)
{
    const SymbolScope *scope = reference->scope;
    const char *key = str_format(
        settler->arena, "%s %u %u %d", reference->name, scope->self->number,
        (scope->program ? scope->program : scope->self)->number, is_suspicion(reference));
    Pursuit *pursuit = map_obtain(settler->arena, &settler->pursuits, key, Pursuit);
    if (*pursuit == PURSUIT_NEW && (*pursuit = seek_definers(settler, reference)) == PURSUIT_BUSY)
        settler->has_news = true;
    return *pursuit;
}

/* One witness is enough for a name in one library, such as a component's. */
static const char *witness_key(const Settler *settler, const OpenReference *reference)
{
    const PlannedObject *object = object_of_file(reference->referrer);
    return str_format(settler->arena, "%s %s", identifier_of(settler->arena, reference->name),
                      object && object->link ? object->link->output
                                             : reference->scope->self->output->path);
}

static void pursue_suspicion(Settler *settler, const OpenReference *reference)
{
    const PlannedObject *object = object_of_file(reference->referrer);
    const char *identifier = identifier_of(settler->arena, reference->name);
    const char *key = map_has(&settler->witnessed, identifier) ? witness_key(settler, reference)
                                                               : reference->name;
    if (object->unit->failure || need_is_refuted(settler->graph, object, reference->name) ||
        (key != reference->name && map_has(&settler->witnessed, key)) ||
        !is_worth_a_compile(settler->graph, settler->arena, reference) ||
        pursue_definers(settler, reference) != PURSUIT_EXHAUSTED)
        return;
    if (!map_has(&settler->users.covered, key))
        context_trace(settler->graph->context, "%s may lack %s", object->unit->path, identifier);
    cover_add(&settler->users, object->unit, key);
}

static const LoadedFile *loaded_as(const LinkTarget *target, const LinkFile *file)
{
    vec_each (loaded, &target->resolution.loaded)
        if (loaded->file == file)
            return loaded;
    return NULL;
}

/*
 * Without optimisation, code that can never run still has its references. And a member of an
 * archive counts only if real code leads to it.
 */
static bool request_exact_referrers(const OpenReference *reference)
{
    bool is_any_new = false;
    for (const LinkFile *file = reference->referrer; file;) {
        const PlannedObject *object = object_of_file(file);
        const LoadedFile *loaded = loaded_as(reference->scope->self, file);
        is_any_new |= object && unit_request(object->unit, EFFORT_EXACT);
        file = loaded ? loaded->wanted_by : NULL;
    }
    return is_any_new;
}

static bool is_selected(const OpenReference *reference)
{
    const PlannedObject *object = object_of_file(reference->referrer);
    return object ? object->is_selected : target_is_selected(reference->scope->self);
}

/* For the CUDA units that were compiled for one of them. */
static bool request_all_architectures(const LinkGraph *graph)
{
    bool is_any_new = false;
    vec_each (unit, &graph->units->all)
        if ((*unit)->compile->is_nvcc && (*unit)->object)
            is_any_new |= unit_request(*unit, EFFORT_EXACT);
    return is_any_new;
}

/* Without -rdc, ptxas refuses a call into another unit. */
static void request_whole_device_code(Settler *settler)
{
    for (size_t i = 0; i < settler->graph->units->all.len; i++) {
        const PlannedObject *object = &settler->graph->objects[i];
        if (object->needs_device_code && object->is_selected && !unit_is_separable(object->unit))
            settler->has_news |= unit_request(object->unit, EFFORT_EXACT);
    }
}

/* Returns the references that are real, and selected. */
static OpenReferences pursue(Settler *settler, const OpenReferences *open)
{
    Arena *arena = settler->arena, *lasting = settler->graph->context->arena;
    OpenReferences real = {0};
    vec_each (reference, open) {
        const char *identifier = identifier_of(arena, reference->name);
        if (!is_selected(reference))
            continue;
        if (is_suspicion(reference)) {
            if (!map_has(&settler->suspected, identifier) &&
                is_worth_a_compile(settler->graph, arena, reference))
                map_add(lasting, &settler->suspected, str_copy(lasting, identifier));
            continue;
        }
        map_add(arena, &settler->witnessed, identifier);
        map_add(arena, &settler->witnessed, witness_key(settler, reference));
        vec_push(arena, &real, *reference);
    }
    vec_each (reference, &real)
        if (gencode_shapes_name(reference->name) && request_all_architectures(settler->graph))
            settler->has_news = true;
        else if (pursue_definers(settler, reference) == PURSUIT_EXHAUSTED)
            settler->has_news |= request_exact_referrers(reference);
    vec_each (reference, open)
        if (is_suspicion(reference) && is_selected(reference))
            pursue_suspicion(settler, reference);
    request_whole_device_code(settler);
    settler->has_news |= cover_request(&settler->users);
    return real;
}

static void trace_model(const LinkGraph *graph)
{
    vec_each (target, &graph->in_order) {
        const Resolution *resolution = &(*target)->resolution;
        if (resolution->unmodelled)
            context_trace(graph->context, "the model leaves %s to the linker: %s",
                          target_name(*target), resolution->unmodelled);
        else
            context_trace(graph->context, "the model %s %s",
                          resolution->is_refused ? "refuses" : "accepts", target_name(*target));
    }
}

static void release_arena(void *arena)
{
    arena_destroy(arena);
}

OpenReferences settle(LinkGraph *graph, bool trusts_nothing)
{
    StandIns stand_ins = {.graph = graph};
    Settler settler = {0};
    request_first_units(graph, trusts_nothing);
    for (;;) {
        Arena *previous = settler.arena, *arena = arena_create();
        settler = (Settler){graph, settler.suspected, arena, .users = {.arena = arena}};
        units_compile(graph->units);
        objects_refresh(graph);
        settler.has_news = device_links_run(&stand_ins);
        const OpenReferences open = resolve_targets(graph, arena);
        if (previous)
            arena_destroy(previous);
        const OpenReferences real = pursue(&settler, &open);
        if (!settler.has_news && !verify_links(&stand_ins, &open, &real, trusts_nothing)) {
            arena_defer(graph->context->arena, release_arena, arena);
            trace_model(graph);
            return real;
        }
    }
}
