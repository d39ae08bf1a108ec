#include "checks/predict/provider.h"

#include "checks/predict/definers.h"
#include "checks/predict/evidence.h"
#include "checks/predict/objects.h"
#include "diagnose/libraries.h"
#include "source/fortran.h"

static const Provider no_provider = {.state = PROVIDER_UNKNOWN};

static bool mentions_definition(const Binary *object, const char *identifier)
{
    for (size_t i = 0; object && i < object->symbols.len; i++)
        if (object->symbols.at[i].is_defined && strstr(object->symbols.at[i].name, identifier))
            return true;
    return false;
}

/* An object that has the definition, or else one that is not compiled and whose source has it. */
static const PlannedObject *defining_object(const LinkGraph *graph, const char *name,
                                            const SourceList *definers)
{
    for (size_t i = 0; i < graph->units->all.len; i++) {
        const Binary *binary = graph->objects[i].unit->object;
        const Symbol *symbol = binary ? binary_symbol(binary, name) : NULL;
        if (symbol && symbol_is_offer(symbol) && symbol->binding != BINDING_WEAK)
            return &graph->objects[i];
    }
    vec_each (definer, definers) {
        const UnitList units = units_reaching(graph->units, *definer);
        if (units.len)
            return &graph->objects[units.at[0]->compile->number];
    }
    return NULL;
}

static const char *output_shown(const LinkGraph *graph, const Link *link)
{
    return graph_shown_path(graph, link->output);
}

static Provider provider_of_object(const LinkGraph *graph, const OpenReference *reference,
                                   const PlannedObject *object)
{
    LinkTarget *self = reference->scope->self, *holder = NULL;
    if (object_is_in_scope(object, reference->scope))
        return no_provider;
    vec_each (target, &object->targets)
        if (!holder || (holder->kind != TARGET_LIBRARY && (*target)->kind == TARGET_LIBRARY))
            holder = *target;
    if (holder && holder->kind == TARGET_LIBRARY) {
        const LinkTargets closure = target_closure(graph->context->arena, self);
        const bool is_indirect = self->step->link->libtool && targets_contain(&closure, holder);
        return (Provider){is_indirect ? PROVIDER_INDIRECT_LIBRARY : PROVIDER_UNLINKED_LIBRARY,
                          output_shown(graph, holder->step->link), NULL};
    }
    if (object->link && !(holder && holder->step->link == object->link))
        return (Provider){PROVIDER_UNLINKED_ARCHIVE, output_shown(graph, object->link), NULL};
    return (Provider){holder ? PROVIDER_OTHER_TARGET : PROVIDER_UNLINKED_SOURCE,
                      file_shown(graph, object->file), holder ? target_name(holder) : NULL};
}

/* Fortran is not outlined, but it says plainly where a procedure starts. */
static SourceList fortran_definers(const LinkGraph *graph, const char *name)
{
    Sources *sources = graph->prediction->sources;
    SourceList definers = {0};
    vec_each (path, &sources->others) {
        Source *source = is_fortran(*path) ? sources_obtain(sources, *path) : NULL;
        if (source && fortran_find(source->text, name, true))
            vec_push(graph->context->arena, &definers, source);
    }
    return definers;
}

Provider provider_of(const LinkGraph *graph, const OpenReference *reference)
{
    Arena *arena = graph->context->arena;
    const char *name = reference->name, *identifier = identifier_of(arena, name);
    const PlannedObjects in_scope = possible_definers(graph, arena, reference, DEFINER_SPELLED);
    vec_each (object, &in_scope) /* it is there, but static, hidden or spelled otherwise */
        if (mentions_definition((*object)->unit->object, identifier))
            return no_provider;
    /* A test's own cudaMalloc is not what its callers lack. */
    if (cuda_library_of_symbol(name))
        return no_provider;
    const PlannedObject *user = object_of_file(reference->referrer);
    SourceList definers = defining_sources(graph, name, user ? user->unit->path : "");
    if (in_scope.len && definers.len)
        return (Provider){PROVIDER_COMPILED_OUT, file_shown(graph, in_scope.at[0]->file), NULL};
    if (!definers.len && (str_ends(name, "_") || strstr(name, "_MOD_")))
        definers = fortran_definers(graph, name);
    const PlannedObject *object = defining_object(graph, name, &definers);
    if (object)
        return provider_of_object(graph, reference, object);
    if (library_of_symbol(name))
        return no_provider;
    if (definers.len)
        return tree_provider(graph->prediction->tree, definers.at[0]->path, NULL);
    return sources_find(graph->prediction->sources, identifier, ENTITY_DECLARATION)
               ? (Provider){.state = PROVIDER_DECLARED_ONLY}
               : no_provider;
}

const BuiltDefinition *local_definition(const LinkGraph *graph, const OpenReference *reference)
{
    Arena *arena = graph->context->arena;
    meaning_each (meaning, graph->prediction->sources, identifier_of(arena, reference->name)) {
        const Entity *entity = meaning->entity;
        const UnitList units = units_of_source(graph->units, meaning->source);
        if (entity->kind != ENTITY_LOCAL || entity->is_type || entity->scope || !units.len ||
            !object_is_in_scope(&graph->objects[units.at[0]->compile->number], reference->scope))
            continue;
        BuiltDefinition *definition = arena_new(arena, BuiltDefinition);
        definition->place = str_format(
            arena, "%s:%u", graph_shown_path(graph, meaning->source->path), entity->line);
        definition->storage = entity->is_inline ? STORAGE_INLINE : STORAGE_STATIC;
        return definition;
    }
    return NULL;
}

static bool opens_plugins_globally(const LinkGraph *graph)
{
    vec_each (unit, &graph->units->all)
        if ((*unit)->source && (strstr((*unit)->source->text, "RTLD_GLOBAL") ||
                                strstr((*unit)->source->text, "lt_dladvise_global")))
            return true;
    return false;
}

bool may_come_from_sibling(const LinkGraph *graph, const Provider *provider)
{
    if (provider->state != PROVIDER_UNLINKED_LIBRARY && provider->state != PROVIDER_OTHER_TARGET)
        return false;
    vec_each (plugin, &graph->targets) {
        if ((*plugin)->kind != TARGET_PLUGIN)
            continue;
        vec_each (library, &(*plugin)->direct)
            if (str_eq(output_shown(graph, (*library)->step->link), provider->path))
                return opens_plugins_globally(graph);
        if (str_compare(provider->other, target_name(*plugin)) == 0)
            return opens_plugins_globally(graph);
    }
    return false;
}
