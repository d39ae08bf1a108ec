#include "checks/predict/definers.h"

#include "base/path.h"
#include "diagnose/libraries.h"
#include "diagnose/spelling.h"
#include "source/macros.h"

const char *identifier_of(Arena *arena, const char *symbol)
{
    return str_starts(symbol, "_Z") ? spelling_of(arena, symbol).identifier : symbol;
}

static bool is_in_scope(const Graph *graph, const Unit *unit, const Scope *scope)
{
    vec_each (image, &graph->images_of_unit[unit->compile->number])
        if (images_contain(&scope->images, *image))
            return true;
    return false;
}

static void add_in_scope(const Graph *graph, const Scope *scope, const UnitList *units,
                         UnitList *found)
{
    vec_each (unit, units)
        if (is_in_scope(graph, *unit, scope))
            vec_push(graph->context->arena, found, *unit);
}

/* A static one is of no use to the linker, but it explains the gap. */
static UnitList spelling_units(const Resolver *resolver, const Want *gap, const char *identifier)
{
    UnitList found = {0};
    meaning_each (meaning, resolver->survey->sources, identifier) {
        const EntityKind kind = meaning->entity->kind;
        if (kind == ENTITY_DEFINITION ||
            (kind == ENTITY_LOCAL && gap->member && is_compilable(meaning->source->path))) {
            const UnitList units = units_reaching(resolver->graph->units, meaning->source);
            add_in_scope(resolver->graph, gap->scope, &units, &found);
        }
    }
    return found;
}

static bool hints_at(const Resolver *resolver, Source *source, const Want *gap,
                     const char *identifier)
{
    Arena *arena = resolver->survey->arena;
    if (source->failure)
        return true;
    /* Fortran ignores case and gets underscores added; a module's procedures get its name in front.
     */
    if (!is_c_family(source->path) && str_starts(gap->name, "_Z"))
        return strstr(source->text, gap->name);
    if (!is_c_family(source->path)) {
        const char *bare = strstr(identifier, "_MOD_")
                               ? strstr(identifier, "_MOD_") + strlen("_MOD_")
                               : identifier;
        size_t length = strlen(bare);
        while (length > 1 && bare[length - 1] == '_')
            length--;
        return strcasestr(source->text, str_slice(arena, bare, length));
    }
    const UnitList own = units_of_source(resolver->graph->units, source);
    if (source_could_make(resolver->survey->sources, source,
                          own.len ? &own.at[0]->compile->command : NULL, identifier))
        return true;
    /* An outline can be wrong, so for a need that is real, any mention is enough. */
    return gap->member && strstr(source->text, identifier);
}

static UnitList hinting_units(const Resolver *resolver, const Want *gap, const char *identifier)
{
    UnitList found = {0};
    vec_each (source, &resolver->survey->sources->all) {
        /* Macros that declare things in a header look just like those that define them. */
        if (name_matches(path_extension((*source)->path), ".h .hh .hpp .in"))
            continue;
        const UnitList reaching = units_reaching(resolver->graph->units, *source);
        UnitList candidates = {0};
        add_in_scope(resolver->graph, gap->scope, &reaching, &candidates);
        if (candidates.len && hints_at(resolver, *source, gap, identifier))
            add_in_scope(resolver->graph, gap->scope, &candidates, &found);
    }
    return found;
}

/* Where a file that is not built defines the name, only a source that is made from it matters. */
static bool could_be_made_from(const Resolver *resolver, const Unit *unit,
                               const SourceList *definers)
{
    const Goal *goal = map_get(&resolver->graph->units->make->plan->goals, unit->compile->source);
    vec_each (definer, definers) {
        const char *stem = path_stem(resolver->survey->arena, (*definer)->path);
        if (!goal || strstr(goal->recipe.at, stem) || strstr(goal->reason, stem))
            return true;
    }
    return !definers->len;
}

static UnitList unwritten_units(const Resolver *resolver, const Want *gap, const char *identifier)
{
    const SourceList definers = survey_definers(resolver->survey, identifier, "");
    UnitList found = {0};
    vec_each (unit, &resolver->graph->units->all)
        if (!(*unit)->source && is_in_scope(resolver->graph, *unit, gap->scope) &&
            could_be_made_from(resolver, *unit, &definers))
            vec_push(resolver->survey->arena, &found, *unit);
    return found;
}

UnitList possible_definers(const Resolver *resolver, const Want *gap, Lead lead)
{
    const char *identifier = identifier_of(resolver->survey->arena, gap->name);
    if (lead == LEAD_SPELLED)
        return spelling_units(resolver, gap, identifier);
    return lead == LEAD_HINTED ? hinting_units(resolver, gap, identifier)
                               : unwritten_units(resolver, gap, identifier);
}
