#include "checks/predict/doubt.h"

#include "base/path.h"
#include "checks/predict/definers.h"
#include "diagnose/libraries.h"

static const char *failed_definer(const LinkGraph *graph, const OpenReference *reference)
{
    Arena *arena = graph->context->arena;
    for (DefinerKind kind = 0; kind < DEFINER_KINDS; kind++) {
        const PlannedObjects definers = possible_definers(graph, arena, reference, kind);
        vec_each (object, &definers)
            if (!(*object)->unit->object)
                return str_format(arena, "%s, which was not compiled,",
                                  graph_shown_path(graph, (*object)->unit->path));
    }
    return NULL;
}

/* A definer that is in the tree and is not built explains the fault better than what is absent. */
static const char *unseen_input(const LinkGraph *graph, const LinkJob *job, bool has_definer)
{
    Arena *arena = graph->context->arena;
    if (job->failure)
        return "a library that the compiler adds";
    vec_each (path, &job->missing)
        if (!has_definer || map_has(&graph->build->attempts, *path) || graph->build->failure)
            return str_format(arena, "%s, which is missing,", path_base(*path));
    vec_each (library, &job->libraries)
        if (!library->found && !has_definer)
            return str_format(arena, "-l%s, which was not found,", library->name);
    return NULL;
}

const char *reference_doubt(const LinkGraph *graph, const OpenReference *reference)
{
    const bool has_definer = defining_sources(graph, reference->name, "").len > 0;
    const char *doubt = failed_definer(graph, reference);
    vec_each (target, &reference->scope->targets)
        if (!doubt)
            doubt = unseen_input(graph, (*target)->job, has_definer);
    /* What the linker has read, we need not. */
    vec_each (library, &reference->scope->libraries)
        if (!doubt && (*library)->failure && !(reference->refused && reference->is_confirmed))
            doubt =
                str_format(graph->context->arena, "%s, which cannot be read,", (*library)->path);
    if (!doubt && graph->build->failure && reference->scope->self->kind != TARGET_PROGRAM)
        doubt = "a part of the tree that the plan lacks";
    return doubt;
}

bool follows_from_missing_library(const OpenReference *reference)
{
    const KnownLibrary *owner = library_of_symbol(reference->name);
    vec_each (target, &reference->scope->targets)
        vec_each (library, &(*target)->job->libraries)
            if (owner && !library->found && library_named(library->name) == owner)
                return true;
    return false;
}
