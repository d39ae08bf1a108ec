#include "checks/predict/fresh_objects.h"

#include "base/path.h"
#include "project/rules/rules.h"

/* By Source.number: when the source, or anything that it may include, was last changed. */
static int64_t *change_times(Arena *arena, const Units *units)
{
    const SourceList *all = &units->sources->all;
    int64_t *times = arena_array(arena, int64_t, all->len);
    SourceList pending = {0};
    vec_each (source, all) {
        const bool is_unknown = (*source)->has_computed_include ||
                                map_has(&units->build->mirror->left_out, (*source)->path);
        times[(*source)->number] = is_unknown ? INT64_MAX : path_modified((*source)->path);
        vec_push(arena, &pending, *source);
    }
    while (pending.len) {
        const Source *source = pending.at[--pending.len];
        vec_each (includer, &source->includers) {
            if (times[(*includer)->number] >= times[source->number])
                continue;
            times[(*includer)->number] = times[source->number];
            vec_push(arena, &pending, *includer);
        }
    }
    return times;
}

static bool is_newer_than_all(const Mirror *mirror, int64_t time, const Strings *paths)
{
    vec_each (path, paths)
        if (path_modified(mirror_original(mirror, *path)) > time)
            return false;
    return true;
}

size_t adopt_fresh_objects(Units *units)
{
    const PlannedBuild *build = units->build;
    if (!build->rules || build->changed_file || build->project->edits.len)
        return 0;
    Arena *scratch = arena_create();
    const int64_t *times = NULL;
    size_t count = 0;
    vec_each (entry, &build->plan->compile_of.entries) {
        Unit *unit = units->all.at[((const Compile *)entry->value)->number];
        const Rule *rule = map_get(&build->rules->rule_of, entry->key);
        const char *path = mirror_original(build->mirror, entry->key);
        const int64_t made = path_modified(path);
        if (made < 0 || !rule || !unit->source || unit->object || unit->failure ||
            !is_c_family(unit->path))
            continue;
        times = times ? times : change_times(scratch, units);
        if (made < times[unit->source->number] || made < build->commands_changed ||
            !is_newer_than_all(build->mirror, made, &rule->inputs))
            continue;
        Error ignored; /* then it is compiled like any other */
        const Binary *object = binary_read(build->context->arena, path, &ignored);
        if (!object || object->opaque || object->kind != BINARY_OBJECT)
            continue;
        unit->object = object;
        unit->object_file = path;
        unit->wanted = unit->done = EFFORT_PLANNED;
        count++;
    }
    arena_destroy(scratch);
    return count;
}
