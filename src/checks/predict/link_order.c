#include "checks/predict/link_order.h"

#include "base/path.h"
#include "resolve/linker/order.h"

static bool has_input_after_library(const CommandLine *line)
{
    bool has_library = false;
    vec_each (argument, &line->arguments) {
        if (argument->id != OPT_FILE && argument->id != OPT_LIBRARY)
            continue;
        if (has_library)
            return true;
        has_library = argument->id == OPT_LIBRARY || file_kind(argument->value) == FILE_LIBRARY;
    }
    return false;
}

/* The path of a member is "ARCHIVE(NAME)". */
static const char *object_name(Arena *arena, const char *path)
{
    const char *name = str_ends(path, ")") && strchr(path, '(') ? strrchr(path, '(') + 1 : NULL;
    return path_base(name ? str_slice(arena, name, strlen(name) - 1) : str_copy(arena, path));
}

static void provide_stand_ins(Linker *linker, Arena *arena, const FrontEnd *front_end,
                              const UnitList *units)
{
    vec_each (unit, units) {
        Error ignored; /* it has just been linked */
        const Binary *object =
            (*unit)->object || (*unit)->origin != ORIGIN_FRONT_END
                ? NULL
                : binary_read(arena, stand_in_path(front_end, arena, *unit), &ignored);
        if (object)
            linker_provide(linker, (*unit)->source, object);
    }
}

Map link_order_objects(const Check *check, const BuildSteps *links, const FrontEnd *front_end,
                       const UnitList *units)
{
    Context context = *check->context; /* the next run of the build changes the files */
    context.arena = arena_create();
    Linker *linker = linker_create(&context, check->engine, binary_cache_create(&context));
    provide_stand_ins(linker, context.arena, front_end, units);
    VEC(const LinkJob *) jobs = {0};
    vec_each (link, links)
        if ((*link)->line.action == ACTION_LINK && has_input_after_library(&(*link)->line))
            vec_push(context.arena, &jobs, linker_job(linker, &(*link)->line, (*link)->dir, true));
    Map names = {0};
    vec_each (job, &jobs) {
        Arena *scratch = arena_create();
        const LinkFiles files = linker_order_relies_on(linker, scratch, *job);
        vec_each (file, &files)
            map_add(check->arena, &names, object_name(check->arena, (*file)->path));
        arena_destroy(scratch);
    }
    arena_destroy(context.arena);
    return names;
}
