/*
 * Marks units for a recompile. A cheap object differs from the real one in three ways:
 *
 * - An unoptimized object or a stand-in has more references, since dead code is kept. That can make
 *   a link fail, or hide a wrong order of libraries.
 * - An unoptimized object has more definitions: every inline function and template instance that it
 *   uses. That can make a link succeed.
 * - An optimized object may call the C library where the source does not, such as memset() for a
 *   loop.
 */
#include "checks/predict/configured/recompile.h"

#include "base/path.h"
#include "command/link_options.h"
#include "project/files.h"
#include "tracer/private_view.h"

#include <sys/param.h>

void recompile_unit(Recompiles *recompiles, Unit *unit, CompileLevel level)
{
    if (unit->level >= level || !unit->source)
        return;
    recompiles->request_count++;
    if (unit->min_level < level || !map_has(&recompiles->listed, unit->target)) {
        unit->min_level = MAX(unit->min_level, level);
        map_add(recompiles->check->arena, &recompiles->listed, unit->target);
        vec_push(recompiles->check->arena, &recompiles->marked, unit);
    }
}

static UnitList reduced_units(const Recompiles *recompiles, unsigned reductions)
{
    UnitList units = units_current(recompiles->units);
    size_t kept = 0;
    vec_each (unit, &units)
        if ((*unit)->reductions & reductions)
            units.at[kept++] = *unit;
    units.len = kept;
    return units;
}

void recompile_reduced(Recompiles *recompiles, unsigned reductions, CompileLevel level)
{
    const UnitList units = reduced_units(recompiles, reductions);
    vec_each (unit, &units)
        recompile_unit(recompiles, *unit, level);
}

void recompile_all(Recompiles *recompiles, UnitList units)
{
    vec_each (unit, &units)
        recompile_unit(recompiles, *unit, LEVEL_EXACT);
}

CheapUnits cheap_units(const Recompiles *recompiles)
{
    return (CheapUnits){recompiles->check, recompiles->front_end,
                        reduced_units(recompiles, REDUCED_OPTIMIZATION | REDUCED_TO_STAND_IN)};
}

/* Returns the unit whose stand-in is marked with NUMBER, or NULL. */
static Unit *unit_numbered(const Recompiles *recompiles, size_t number)
{
    return number < recompiles->units->all.len ? recompiles->units->all.at[number] : NULL;
}

const char *object_key(Arena *arena, const char *path)
{
    return str_replace(arena, path_normalize(arena, path), "/.libs/", "/");
}

Map directly_linked(const Recompiles *recompiles, Arena *arena)
{
    Map objects = {0};
    vec_each (link, recompiles->links)
        vec_each (argument, &(*link)->line.arguments)
            if (argument->id == OPT_FILE)
                map_add(arena, &objects,
                        object_key(arena, path_join(arena, (*link)->dir, argument->value)));
    return objects;
}

/* Returns the base names of the objects that LINK takes, directly or in archives. */
static Map input_names(Arena *arena, const BuildStep *link, bool takes_whole_archives)
{
    const LinkOptions options = link_options_of(arena, &link->line);
    Map names = {0};
    vec_each (input, &options.inputs) {
        Strings paths = strings_of(arena, input->name);
        for (size_t i = 0; input->kind == INPUT_LIBRARY && i < options.library_dirs.len; i++)
            vec_push(arena, &paths,
                     str_format(arena, "%s/lib%s.a", options.library_dirs.at[i], input->name));
        vec_each (path, &paths) {
            Error ignored; /* the linker reports unreadable inputs */
            const char *file = path_join(arena, link->dir, *path);
            const bool is_read = str_ends(file, ".a") && !is_system_path(file) &&
                                 (takes_whole_archives || !input->state.is_whole_archive);
            const Binary *archive = is_read ? binary_read(arena, file, &ignored) : NULL;
            for (size_t i = 0; archive && i < archive->members.len; i++) {
                const char *member = archive->members.at[i].path + strlen(file) + strlen("(");
                map_add(arena, &names, path_base(str_slice(arena, member, strlen(member) - 1)));
            }
            if (takes_whole_archives || !strstr(file, "/.libs/"))
                map_add(arena, &names, path_base(file));
        }
    }
    return names;
}

/* Marks those of UNITS that LINK compiles itself, or whose objects have one of the base NAMES. */
static void recompile_named(Recompiles *recompiles, const UnitList *units, const BuildStep *link,
                            const Map *names)
{
    vec_each (unit, units)
        if ((*unit)->object ? map_has(names, path_base((*unit)->object))
                            : str_eq((*unit)->target, link->target))
            recompile_unit(recompiles, *unit, LEVEL_EXACT);
}

void recompile_inputs(Recompiles *recompiles, const BuildStep *link, unsigned reductions)
{
    Arena *arena = recompiles->check->arena;
    const UnitList units = reduced_units(recompiles, reductions);
    const Map names = units.len ? input_names(arena, link, reductions != REDUCED_TO_PIC) : (Map){0};
    recompile_named(recompiles, &units, link, &names);
    if (!units.len || !(reductions & REDUCED_TO_STAND_IN))
        return;
    const CheapUnits cheap = cheap_units(recompiles);
    const StandInNumbers numbers = stand_ins_of_link(&cheap, link);
    vec_each (number, &numbers)
        if (unit_numbered(recompiles, *number))
            recompile_unit(recompiles, unit_numbered(recompiles, *number), LEVEL_EXACT);
}

/* A program's own objects go straight to LEVEL_EXACT, which they would need once it had run. */
void recompile_refused_stand_ins(Recompiles *recompiles)
{
    Arena *arena = recompiles->check->arena;
    const StandInNumbers numbers = view_refused_stand_ins(arena);
    const Map direct = numbers.len ? directly_linked(recompiles, arena) : (Map){0};
    if (numbers.len)
        context_trace(recompiles->check->context,
                      "the build tried to run or read a file that was made from stand-in objects");
    vec_each (number, &numbers) {
        Unit *unit = unit_numbered(recompiles, *number);
        const bool is_own = unit && !str_ends(unit->target, ".lo") &&
                            (!unit->object || map_has(&direct, object_key(arena, unit->object)));
        if (unit)
            recompile_unit(recompiles, unit, is_own ? LEVEL_EXACT : LEVEL_REDUCED);
    }
}

void recompile_programs_run(Recompiles *recompiles, const Map *programs)
{
    Arena *arena = recompiles->check->arena;
    const UnitList units = reduced_units(recompiles, REDUCED_OPTIMIZATION);
    vec_each (link, recompiles->links) {
        Map names = {0};
        if (!map_has(programs, (*link)->output))
            continue;
        vec_each (argument, &(*link)->line.arguments)
            if (argument->id == OPT_FILE)
                map_add(arena, &names, path_base(argument->value));
        recompile_named(recompiles, &units, *link, &names);
    }
}
