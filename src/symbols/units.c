/* The table of translation units, which several threads update during a build. */
#include "symbols/units.h"

#include "base/file.h"
#include "base/path.h"
#include "binary/lafile.h"

Units *units_create(Arena *arena)
{
    Units *units = arena_new(arena, Units);
    *units = (Units){arena, .lock = PTHREAD_MUTEX_INITIALIZER};
    return units;
}

void units_forget_objects(Units *units)
{
    units->has_placeholder = false;
    vec_each (unit, &units->all)
        (*unit)->is_current = false;
}

static const char *key_of(Arena *arena, const char *target, const char *source)
{
    return str_format(arena, "%s\n%s", target, source ? source : "");
}

Unit *units_obtain(Units *units, const char *target, const char *source)
{
    Arena *arena = units->arena;
    pthread_mutex_lock(&units->lock);
    Unit *unit = map_obtain(arena, &units->by_key, key_of(arena, target, source), Unit);
    if (!unit->target) {
        unit->target = str_copy(arena, target);
        unit->source = source ? str_copy(arena, source) : NULL;
        unit->number = units->all.len;
        vec_push(arena, &units->all, unit);
    }
    Unit *reused = source ? map_get(&units->by_key, key_of(arena, target, NULL)) : NULL;
    if (reused)
        reused->is_current = false;
    pthread_mutex_unlock(&units->lock);
    return unit;
}

void units_record(Units *units, Unit *unit, const Unit *result)
{
    Arena *arena = units->arena;
    pthread_mutex_lock(&units->lock);
    /* A unit that this run compiled does not count as cached when a later view restores it. */
    const bool was_compiled = unit->origin == ORIGIN_COMPILER && result->origin == ORIGIN_CACHE;
    unit->origin = was_compiled ? ORIGIN_COMPILER : result->origin;
    unit->object = result->object ? str_copy(arena, result->object) : NULL;
    unit->level = result->level;
    unit->reductions = result->reductions;
    unit->architectures = result->architectures ? str_copy(arena, result->architectures) : NULL;
    unit->has_failed = result->has_failed;
    unit->is_current = true;
    unit->symbols = NULL;
    if (result->origin == ORIGIN_COMPILER)
        units->failures_in_a_row = result->has_failed ? units->failures_in_a_row + 1 : 0;
    units->has_placeholder |= result->origin == ORIGIN_NONE;
    pthread_mutex_unlock(&units->lock);
}

void units_add_reduction(Units *units, Unit *unit, unsigned reduction)
{
    pthread_mutex_lock(&units->lock);
    unit->reductions |= reduction;
    pthread_mutex_unlock(&units->lock);
}

static const char *object_of_libtool(Arena *arena, const char *path)
{
    Error ignored; /* the link will report it */
    const char *text = file_read_text(arena, path, &ignored);
    const char *name = text ? libtool_setting(arena, text, "pic_object") : "";
    if (str_eq(name, "none"))
        name = libtool_setting(arena, text, "non_pic_object");
    return *name ? path_join(arena, path_dir(arena, path), name) : NULL;
}

void units_add_reused(Units *units, const char *target)
{
    const char *object = str_ends(target, ".lo") ? object_of_libtool(units->arena, target) : target;
    units_record(units, units_obtain(units, target, NULL),
                 &(Unit){.object = object, .level = LEVEL_ORIGINAL, .origin = ORIGIN_REUSED});
}

UnitList units_current(Units *units)
{
    UnitList list = {0};
    pthread_mutex_lock(&units->lock);
    vec_each (unit, &units->all)
        if ((*unit)->is_current)
            vec_push(units->arena, &list, *unit);
    pthread_mutex_unlock(&units->lock);
    return list;
}

bool units_have_placeholder(Units *units)
{
    pthread_mutex_lock(&units->lock);
    const bool has_placeholder = units->has_placeholder;
    pthread_mutex_unlock(&units->lock);
    return has_placeholder;
}

const Binary *unit_symbols(Units *units, Unit *unit)
{
    Error ignored; /* the build may have removed the object */
    pthread_mutex_lock(&units->lock);
    if (!unit->symbols && unit->object && unit->origin != ORIGIN_NONE && !unit->has_failed)
        unit->symbols = binary_read(units->arena, unit->object, &ignored);
    const Binary *symbols = unit->symbols && !unit->symbols->opaque ? unit->symbols : NULL;
    pthread_mutex_unlock(&units->lock);
    return symbols;
}
