/* The search runs backwards, from the member to its users: by objects where there are any, else by
 * text. */
#include "checks/predict/reach.h"

#include "source/users.h"

static void add_offered_names(Arena *arena, const Unit *unit, Strings *names)
{
    if (unit->object) {
        vec_each (symbol, &unit->object->symbols)
            if (symbol_is_offer(symbol) && symbol->binding == BINDING_GLOBAL)
                vec_push(arena, names, symbol->name);
    } else if (unit->source) {
        vec_each (entity, &unit->source->outline.entities)
            if (entity->kind == ENTITY_DEFINITION)
                vec_push(arena, names, entity->name);
    }
}

static bool needs_any(const Binary *object, const Map *names)
{
    vec_each (symbol, &object->symbols)
        if (symbol_is_need(symbol) && map_has(names, symbol->name))
            return true;
    return false;
}

/* The paths of the files that use any of NAMES, or include one that does. */
static Map using_files(const Survey *survey, const Strings *names)
{
    Map files = {0};
    const Sightings sightings = sightings_of(survey->sources, names);
    vec_each (sighting, &sightings) {
        if (map_has(&files, sighting->source->path))
            continue;
        const SourceList includers = sources_including(survey->sources, sighting->source);
        vec_each (includer, &includers)
            map_add(survey->arena, &files, (*includer)->path);
    }
    return files;
}

bool is_pulled_in(const Survey *survey, const Image *image, const Member *member)
{
    Arena *arena = survey->arena;
    if (!member->is_lazy)
        return true;
    bool *is_reached = arena_array(arena, bool, image->members.len);
    Strings names = {0};
    add_offered_names(arena, member->unit, &names);
    while (names.len) {
        Map wanted = {0};
        vec_each (name, &names)
            map_add(arena, &wanted, *name);
        if (map_has(&wanted, "main"))
            return true;
        const Map files = using_files(survey, &names);
        names = (Strings){0};
        for (size_t i = 0; i < image->members.len; i++) {
            const Unit *unit = image->members.at[i].unit;
            if (is_reached[i] ||
                !(unit->object ? needs_any(unit->object, &wanted)
                               : unit->source && map_has(&files, unit->source->path)))
                continue;
            if (!image->members.at[i].is_lazy)
                return true;
            is_reached[i] = true;
            add_offered_names(arena, unit, &names);
        }
    }
    return false;
}
