#include "checks/predict/definers.h"

#include "base/path.h"
#include "checks/predict/objects.h"
#include "diagnose/libraries.h"
#include "source/fortran.h"
#include "source/macros.h"

typedef struct {
    const LinkGraph *graph;
    Arena *arena;
    const OpenReference *reference;
    Sources *sources;
    const char *identifier;
    PlannedObjects found;
} DefinerSearch;

bool object_is_in_scope(const PlannedObject *object, const SymbolScope *scope)
{
    vec_each (target, &object->targets)
        if (targets_contain(&scope->targets, *target))
            return true;
    return false;
}

static void add_unit(DefinerSearch *search, const Unit *unit)
{
    PlannedObject *object = &search->graph->objects[unit->compile->number];
    if (object_is_in_scope(object, search->reference->scope))
        vec_push(search->arena, &search->found, object);
}

static void add_units_reaching(DefinerSearch *search, Source *source)
{
    const UnitList units = units_reaching(search->graph->units, source);
    vec_each (unit, &units)
        add_unit(search, *unit);
}

/* Many classes have a size(). A mangled name holds that of its own. */
static bool could_be(const Entity *entity, const char *symbol)
{
    return !entity->scope || !str_starts(symbol, "_ZN") || strstr(symbol, entity->scope);
}

SourceList defining_sources(const LinkGraph *graph, const char *symbol, const char *user)
{
    Arena *arena = graph->context->arena;
    const char *identifier = identifier_of(arena, symbol);
    const SourceList all = prediction_definers(graph->prediction, identifier, user);
    SourceList fitting = {0};
    vec_each (source, &all) {
        bool fits = false;
        vec_each (entity, &(*source)->outline.entities)
            fits |= entity->kind == ENTITY_DEFINITION && str_eq(entity->name, identifier) &&
                    could_be(entity, symbol);
        if (fits)
            vec_push(arena, &fitting, *source);
    }
    return fitting;
}

/* A static one is of no use to the linker, but it explains why the name is missing. */
static void find_spelled(DefinerSearch *search)
{
    meaning_each (meaning, search->sources, search->identifier) {
        const Entity *entity = meaning->entity;
        const bool is_static = entity->kind == ENTITY_LOCAL && meaning->source->is_compilable &&
                               !entity->is_type && !is_suspicion(search->reference);
        if ((entity->kind == ENTITY_DEFINITION || is_static) &&
            could_be(entity, search->reference->name))
            add_units_reaching(search, meaning->source);
    }
}

/* As after `ALIAS(open)`, which makes __open_internal under one of its several definitions. */
static bool could_alias_as(const PlannedObject *object, const char *name)
{
    if (!object->unit->source->outline.macro_statements.len)
        return false;
    vec_each (symbol, &object->expected)
        if (symbol->is_defined && !str_eq(name, symbol->name) && strstr(name, symbol->name))
            return true;
    return false;
}

static bool hints_at_definition(const DefinerSearch *search, const PlannedObject *object)
{
    const Unit *unit = object->unit;
    const Source *source = unit->source;
    const char *name = search->reference->name;
    if (source->failure)
        return true;
    if (unit->language == LANGUAGE_FORTRAN)
        return str_eq(name, "main") ? strcasestr(source->text, "program") != NULL
                                    : fortran_find(source->text, name, false) > 0;
    if (!is_c_family(unit->path))
        return strstr(source->text, is_unmangled(name) ? search->identifier : name);
    if (source_could_make(search->sources, source, &unit->compile->command, search->identifier))
        return true;
    if (!is_suspicion(search->reference) && !str_starts(name, "_Z") && could_alias_as(object, name))
        return true;
    /* An outline can be wrong, so for a need that is real, a mention that is no use is enough. */
    return !is_suspicion(search->reference) && !str_starts(name, "_Z") &&
           strstr(source->text, name) &&
           (!object_expects(object, name, false) || source_names_in_assembly(source, name));
}

/* An instance of a template, a vtable or an operator may come from any unit that knows the name. */
static void find_cxx_hinted(DefinerSearch *search)
{
    vec_each (source, &search->sources->all)
        if (strstr((*source)->text, search->identifier))
            add_units_reaching(search, *source);
    size_t kept = 0;
    vec_each (object, &search->found)
        if ((*object)->unit->language != LANGUAGE_C)
            search->found.at[kept++] = *object;
    search->found.len = kept;
}

static void find_hinted(DefinerSearch *search)
{
    const LinkGraph *graph = search->graph;
    const OpenReference *reference = search->reference;
    if (str_starts(reference->name, "_Z") && !defining_sources(graph, reference->name, "").len &&
        sources_meanings(search->sources, search->identifier))
        find_cxx_hinted(search);
    for (size_t i = 0; i < graph->units->all.len; i++) {
        PlannedObject *object = &graph->objects[i];
        if (object->unit->source && object_is_in_scope(object, reference->scope) &&
            hints_at_definition(search, object))
            vec_push(search->arena, &search->found, object);
    }
    /* Macros that declare things in a header look just like those that define them. */
    vec_each (source, &search->sources->all)
        if (!(*source)->is_header && (*source)->includers.len &&
            source_could_make(search->sources, *source, NULL, search->identifier))
            add_units_reaching(search, *source);
}

/* Where a file that is not built defines the name, only a source that is made from it matters. */
static bool could_be_made_from(const DefinerSearch *search, const Unit *unit,
                               const SourceList *definers)
{
    const Goal *goal = map_get(&search->graph->build->plan->goals, unit->compile->source);
    vec_each (definer, definers) {
        const char *stem = path_stem(search->arena, (*definer)->path);
        if (!goal || strstr(goal->recipe.at, stem) || (goal->reason && strstr(goal->reason, stem)))
            return true;
    }
    return !definers->len;
}

static void find_generated(DefinerSearch *search)
{
    const SourceList definers = defining_sources(search->graph, search->reference->name, "");
    vec_each (unit, &search->graph->units->all)
        if (!(*unit)->source && could_be_made_from(search, *unit, &definers))
            add_unit(search, *unit);
}

/* Before the tree is said to lack a name of its own, the text is trusted no longer. */
static void find_any(DefinerSearch *search)
{
    const OpenReference *reference = search->reference;
    if (!sources_find(search->sources, search->identifier, ENTITY_DECLARATION) ||
        library_of_symbol(reference->name) ||
        defining_sources(search->graph, reference->name, "").len)
        return;
    vec_each (unit, &search->graph->units->all)
        if (is_c_family((*unit)->path) && !(*unit)->failure)
            add_unit(search, *unit);
}

PlannedObjects possible_definers(const LinkGraph *graph, Arena *arena,
                                 const OpenReference *reference, DefinerKind kind)
{
    DefinerSearch search = {graph, arena, reference, graph->prediction->sources,
                            .identifier = identifier_of(arena, reference->name)};
    if (kind == DEFINER_SPELLED)
        find_spelled(&search);
    else if (kind == DEFINER_HINTED)
        find_hinted(&search);
    else if (kind == DEFINER_GENERATED)
        find_generated(&search);
    else
        find_any(&search);
    return search.found;
}
