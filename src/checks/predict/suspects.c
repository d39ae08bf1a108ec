#include "checks/predict/suspects.h"

#include "checks/predict/definers.h"
#include "diagnose/libraries.h"
#include "source/macros.h"
#include "source/users.h"

/* Words that are followed by "(" and are no functions: keywords, and the C library's macros. */
#define NOT_FUNCTIONS                                                                              \
    "if while for switch return sizeof typeof defined else do case void char int long short "      \
    "unsigned double float bool size_t volatile asm catch assert offsetof alloca va_start va_end " \
    "va_arg va_copy"

static bool could_be_symbol(const Sources *sources, const Source *source, const Use *use)
{
    bool is_global = false, is_local = false;
    meaning_each (meaning, sources, use->name) {
        const EntityKind kind = meaning->entity->kind;
        if (kind == ENTITY_LOCAL && meaning->source == source)
            return false;
        /* A bare word is a local variable, unless a declaration of it is in sight. */
        is_global =
            is_global || (use->is_call ? kind == ENTITY_DECLARATION || kind == ENTITY_DEFINITION
                                       : kind == ENTITY_DECLARATION &&
                                             source_sees(sources, source, meaning->source));
        is_local |= (kind == ENTITY_MACRO || kind == ENTITY_LOCAL) &&
                    (meaning->source == source || !is_compilable(meaning->source->path));
    }
    if (is_global || is_local || !use->is_call)
        return is_global && !is_local;
    if (cuda_library_of_symbol(use->name))
        return true;
    /* Only a system header knows it. Capitals and "__" mark macros; kernels call built-ins. */
    return !str_among(use->name, NOT_FUNCTIONS) &&
           !name_matches(use->name, "__* [A-Z]*[A-Z_][A-Z]") && !str_ends(source->path, ".cu");
}

/* OBJ_NEW(x) needs what OBJ_CLASS_INSTANCE(x) makes. Other pasted names have no such witness. */
static bool pastes_unknown_name(Sources *sources, const Source *source, const Use *use)
{
    if (!use->is_call || !sources_find(sources, use->name, ENTITY_MACRO) ||
        !macro_pastes(sources, use->name))
        return false;
    const Use *end = source->outline.uses.at + source->outline.uses.len;
    for (const Use *argument = use + 1; argument < end && argument->line <= use->line + 1;
         argument++)
        meaning_each (meaning, sources, argument->name)
            if (meaning->entity->kind == ENTITY_SEED && is_compilable(meaning->source->path))
                return false;
    return true;
}

static Images images_of(const Graph *graph, const UnitList *units)
{
    Images images = {0};
    vec_each (unit, units)
        vec_each (image, &graph->images_of_unit[(*unit)->compile->number])
            if (!images_contain(&images, *image))
                vec_push(graph->context->arena, &images, *image);
    return images;
}

static void add_units(Arena *arena, UnitList *list, const UnitList *more)
{
    vec_each (unit, more)
        vec_push(arena, list, *unit);
}

static void gather_uses(Suspects *suspects, Source *source)
{
    Arena *arena = suspects->survey->arena;
    Sources *sources = suspects->survey->sources;
    const UnitList own = units_of_source(suspects->graph->units, source);
    Map symbols = {0}, judged_calls = {0}, judged_words = {0};
    bool has_use = false, is_opaque = false;
    vec_each (use, &source->outline.uses) {
        if (!is_cuda_use(source, use))
            continue;
        has_use = true;
        map_add(arena, &suspects->names, use->name);
        if (map_add(arena, use->is_call ? &judged_calls : &judged_words, use->name) &&
            could_be_symbol(sources, source, use))
            map_add(arena, &symbols, use->name);
        is_opaque = is_opaque || (own.len && pastes_unknown_name(sources, source, use));
    }
    const UnitList reaching =
        symbols.entries.len ? units_reaching(suspects->graph->units, source) : own;
    const Images images = images_of(suspects->graph, &reaching);
    vec_each (symbol, &symbols.entries) {
        vec_each (image, &images)
            vec_push(arena, &suspects->wants, (Want){.name = symbol->key, .image = *image});
        /* A C++ caller may ask for another symbol than the one that a C file defines. */
        is_opaque |= !str_ends(source->path, ".c") &&
                     sources_find(sources, symbol->key, ENTITY_DEFINITION) &&
                     !has_c_linkage(sources, symbol->key);
    }
    if (has_use || source->is_cuda_only)
        add_units(arena, &suspects->units, &own);
    if (is_opaque)
        add_units(arena, &suspects->opaque, &own);
}

Suspects suspects_gather(const Survey *survey, const Graph *graph)
{
    Suspects suspects = {.survey = survey, .graph = graph};
    vec_each (source, &survey->sources->all) {
        gather_uses(&suspects, *source);
        vec_each (entity, &(*source)->outline.entities)
            if (entity->guard == GUARD_CUDA && entity->kind != ENTITY_SEED)
                map_add(survey->arena, &suspects.names, entity->name);
    }
    return suspects;
}

/* Whether a use under CUDA is a piece of NAME, or a macro or inline function that holds NAME. */
static bool is_brought_by_cuda_use(const Suspects *suspects, Source *source, const char *name)
{
    enum { SHORTEST_PIECE = 3 };
    const char *carrier = sighting_for(suspects->survey->sources, source, name).use.carrier;
    if (carrier)
        return map_has(&suspects->names, carrier);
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
