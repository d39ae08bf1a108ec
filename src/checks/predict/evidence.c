#include "checks/predict/evidence.h"

#include "diagnose/libraries.h"
#include "system/search_path.h"
#include "system/toolkit.h"

/* UNIT's object under the name of its source, with what IMAGE does not export made local. */
static const Binary *object_as_seen(const Survey *survey, const Scope *scope, const Image *image,
                                    const Unit *unit)
{
    Binary *object = arena_new(survey->arena, Binary);
    *object = *unit->object;
    object->path = tree_relative(survey->tree, unit->path);
    if (image == scope->self)
        return object;
    object->symbols = (Symbols){0};
    vec_each (symbol, &unit->object->symbols) {
        vec_push(survey->arena, &object->symbols, *symbol);
        if (symbol->is_defined &&
            !(symbol_is_export(symbol) && export_filter_passes(&image->filter, symbol->name)))
            vec_last(&object->symbols)->binding = BINDING_LOCAL;
    }
    return object;
}

/* The folders that the tree itself uses come first, so that the advice keeps to its toolkit. */
static Strings likely_dirs(const Graph *graph)
{
    Arena *arena = graph->context->arena;
    Strings dirs = {0};
    vec_each (image, &graph->images)
        vec_each (request, &(*image)->requests)
            vec_each (dir, &request->dirs)
                strings_add_once(arena, &dirs, mirror_original(graph->units->make->mirror, *dir));
    const Toolkits toolkits = toolkits_find(graph->context, NULL);
    vec_each (toolkit, &toolkits) {
        const Strings more = toolkit_all_library_dirs(arena, toolkit);
        strings_append(arena, &dirs, &more);
    }
    return dirs;
}

static void read_likely_libraries(const Graph *graph, const UnresolvedSymbols *undefs)
{
    Arena *arena = graph->context->arena;
    Strings names = {0};
    vec_each (undef, undefs) {
        const KnownLibrary *known = library_of_symbol(undef->name);
        if (known)
            strings_add_once(arena, &names, known->name);
    }
    const Strings dirs = names.len ? likely_dirs(graph) : names;
    vec_each (name, &names) {
        const char *path = library_find(arena, &dirs, *name, false);
        if (path)
            outside_library(graph->outside, path);
    }
}

Evidence evidence_for(const Resolver *resolver, const Scope *scope, const UnresolvedSymbols *undefs)
{
    const Survey *survey = resolver->survey;
    Evidence evidence = {survey->check->context, survey->check->engine,
                         .certainty = CERTAINTY_PROVED,
                         .defined_in_text = survey_names_beside(survey, undefs)};
    vec_each (image, &scope->images)
        vec_each (member, &(*image)->members)
            if (member->unit->object)
                vec_push(survey->arena, &evidence.in_scope,
                         object_as_seen(survey, scope, *image, member->unit));
    read_likely_libraries(resolver->graph, undefs);
    vec_each (library, &resolver->graph->outside->all) {
        const Binary *binary = (*library)->binary;
        if (binary && libraries_contain(&scope->libraries, *library))
            vec_push(survey->arena, &evidence.in_scope, binary);
        else if (binary && binary->kind != BINARY_OBJECT &&
                 machine_equal(binary->machine, scope->self->machine))
            vec_push(survey->arena, &evidence.at_hand, binary);
    }
    return evidence;
}
