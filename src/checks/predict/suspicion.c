#include "checks/predict/suspicion.h"

#include "base/path.h"
#include "checks/predict/definers.h"
#include "checks/predict/objects.h"
#include "diagnose/history.h"
#include "diagnose/libraries.h"

/* A folder of which nothing is built is a back end that is off, and not a source left out. */
static bool is_left_out(const LinkGraph *graph, Arena *arena, Source *source)
{
    if (!source->is_compilable || units_reaching(graph->units, source).len)
        return false;
    const SourceList neighbours =
        sources_in_dir(graph->prediction->sources, path_dir(arena, source->path));
    vec_each (neighbour, &neighbours)
        if ((*neighbour)->is_compilable && units_reaching(graph->units, *neighbour).len)
            return true;
    return false;
}

/* Whether one of DEFINERS has it with the other linkage, or was compiled and lacks it. */
static bool is_defined_otherwise(Arena *arena, const PlannedObjects *definers, const char *name)
{
    const char *other = is_unmangled(name) ? identifier_of(arena, name) : unmangled(arena, name);
    vec_each (definer, definers)
        if ((*definer)->unit->object || object_expects(*definer, other, true))
            return true;
    return false;
}

static bool is_declared_function(const Sources *sources, const char *identifier)
{
    bool is_declared = false;
    meaning_each (meaning, sources, identifier) {
        if (meaning->entity->kind != ENTITY_DECLARATION || !meaning->entity->is_function)
            return false;
        is_declared |= meaning->source->is_header;
    }
    return is_declared;
}

bool is_worth_a_compile(const LinkGraph *graph, Arena *arena, const OpenReference *reference)
{
    const PlannedObject *user = object_of_file(reference->referrer);
    if (unit_cost(user->unit) == 1)
        return true;
    const char *name = reference->name, *identifier = identifier_of(arena, name);
    const KnownLibrary *library = library_of_symbol(identifier);
    if (library) /* many of CUDA's names are templates in its headers */
        return library->kind == LIBRARY_TOOLKIT ? api_library_of(identifier) != NULL
                                                : library->kind != LIBRARY_SYSTEM;
    const bool is_sure = !strings_contain(&user->unsure_needs, name);
    if (!is_sure && sources_find(graph->prediction->sources, identifier, ENTITY_LOCAL))
        return false;
    const PlannedObjects in_scope = possible_definers(graph, arena, reference, DEFINER_SPELLED);
    if (is_sure && is_defined_otherwise(arena, &in_scope, name))
        return true;
    const SourceList definers = defining_sources(graph, name, "");
    vec_each (definer, &definers)
        if (!in_scope.len && (*definer)->is_compilable &&
            (is_sure || is_left_out(graph, arena, *definer)))
            return true;
    return is_sure && is_declared_function(graph->prediction->sources, identifier);
}
