#include "checks/predict/suspects.h"

#include "checks/predict/definers.h"
#include "diagnose/libraries.h"
#include "source/symbols.h"
#include "source/users.h"

static Images images_of(const Graph *graph, const UnitList *units)
{
    Images images = {0};
    vec_each (unit, units)
        vec_each (image, &graph->images_of_unit[(*unit)->compile->number])
            if (!images_contain(&images, *image))
                vec_push(graph->context->arena, &images, *image);
    return images;
}

static bool is_cuda_use(const Source *source, const Use *use)
{
    const Guard guard = branch_guard(use->branch);
    return source->is_cuda_only || guard == GUARD_CUDA || guard == GUARD_NO_CUDA ||
           (use->is_call && strchr("cn", *use->name) && cuda_library_of_symbol(use->name));
}

static bool could_be_symbol(const Source *source, const TextNeed *need)
{
    if (need->is_declared || need->identifier->is_defined || cuda_library_of_symbol(need->name))
        return true;
    /* Only a system header knows it. Capitals and "__" mark macros; kernels call built-ins. */
    return !name_matches(need->name, "__* [A-Z]*[A-Z_][A-Z] assert alloca va_*") &&
           !str_ends(source->path, ".cu");
}

static void gather_needs(Suspects *suspects, Unit *unit)
{
    Arena *arena = suspects->survey->arena;
    Sources *sources = suspects->survey->sources;
    const Assumptions assumptions = {&unit->compile->command, .is_configured = true};
    const TextSymbols symbols = source_symbols(arena, sources, unit->source, &assumptions);
    const Images images = images_of(suspects->graph, &(UnitList){&unit, 1, 1});
    bool is_opaque = false;
    vec_each (need, &symbols.needs) {
        if (!(need->is_cuda || is_cuda_use(need->source, need->use)) ||
            !could_be_symbol(unit->source, need))
            continue;
        map_add(arena, &suspects->names, need->name);
        vec_each (image, &images)
            vec_push(arena, &suspects->wants, (Want){.name = need->name, .image = *image});
        /* A C++ caller may ask for another symbol than the one that a C file defines. */
        is_opaque |= !str_ends(unit->source->path, ".c") && need->identifier->is_defined &&
                     !has_c_linkage(sources, need->name);
        is_opaque |= !str_eq(need->name, need->use->name) && !need->identifier->is_defined;
    }
    if (is_opaque)
        vec_push(arena, &suspects->opaque, unit);
}

static void gather_uses(Suspects *suspects, const Source *source)
{
    bool has_use = source->is_cuda_only;
    vec_each (use, &source->outline.uses) {
        if (is_cuda_use(source, use)) {
            has_use = true;
            map_add(suspects->survey->arena, &suspects->names, use->name);
        }
    }
    const UnitList own = units_of_source(suspects->graph->units, source);
    for (size_t i = 0; has_use && i < own.len; i++)
        vec_push(suspects->survey->arena, &suspects->units, own.at[i]);
}

Suspects suspects_gather(const Survey *survey, const Graph *graph)
{
    Suspects suspects = {.survey = survey, .graph = graph};
    vec_each (source, &survey->sources->all) {
        gather_uses(&suspects, *source);
        vec_each (entity, &(*source)->outline.entities)
            if (entity->guard == GUARD_CUDA)
                map_add(survey->arena, &suspects.names, entity->name);
    }
    vec_each (unit, &graph->units->all)
        if ((*unit)->source)
            gather_needs(&suspects, *unit);
    return suspects;
}

/* Whether a use under CUDA is a piece of NAME, or a macro or inline function that holds NAME. */
static bool is_brought_by_cuda_use(const Suspects *suspects, Source *source, const char *name)
{
    enum { SHORTEST_PIECE = 3 };
    const UseSite site = use_site_for(suspects->survey->sources, source, name);
    const Entity *carrier = site.source ? outline_carrier(&site.source->outline, &site.use) : NULL;
    if (carrier)
        return map_has(&suspects->names, carrier->name);
    vec_each (use, &source->outline.uses)
        if (is_cuda_use(source, use) && strlen(use->name) >= SHORTEST_PIECE &&
            strstr(name, use->name))
            return true;
    return false;
}

bool is_cuda_need(const Suspects *suspects, const Unit *unit, const char *name)
{
    const char *identifier = identifier_of(suspects->survey->arena, name);
    if (unit->compile->is_nvcc || unit->source->is_cuda_only ||
        map_has(&suspects->names, identifier) || cuda_library_of_symbol(name))
        return true;
    return !strstr(unit->source->text, identifier) &&
           is_brought_by_cuda_use(suspects, unit->source, identifier);
}
