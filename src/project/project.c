#include "project/project.h"

#include "base/path.h"
#include "project/build_system.h"

#include <errno.h>

/* The first that knows a folder has it, so generators come before the tools that they write for. */
static const BuildSystem *const systems[] = {&automake_system};

bool dir_has_file(Arena *arena, const char *dir, const char *names)
{
    const Strings list = str_split(arena, names, " ");
    vec_each (name, &list)
        if (path_is_file(path_join(arena, dir, *name)))
            return true;
    return false;
}

static const BuildSystem *system_at(Arena *arena, const char *dir)
{
    array_each (system, systems)
        if ((*system)->is_top(arena, dir))
            return *system;
    return NULL;
}

bool project_is_at(Arena *arena, const char *dir)
{
    return system_at(arena, dir) != NULL;
}

/* DIR itself or the nearest folder above it that is the top of a tree, or NULL. */
static const char *top_above(Arena *arena, const char *dir)
{
    for (; !project_is_at(arena, dir); dir = path_dir(arena, dir))
        if (str_eq(dir, "/"))
            return NULL;
    return dir;
}

static bool explain_no_project(Arena *arena, const char *named, const char *dir, Error *error)
{
    const char *top =
        dir_has_file(arena, dir, "Makefile.am Makefile") ? top_above(arena, dir) : NULL;
    if (top)
        return fail(error, "%s is only part of a tree; name its top folder, %s", named, top);
    if (dir_has_file(arena, dir, "config.log config.status"))
        return fail(error,
                    "configure did not finish in %s; see its config.log, or name the source tree",
                    named);
    if (dir_has_file(arena, dir, "CMakeLists.txt CMakeCache.txt"))
        return fail(error,
                    "%s is a CMake tree, and predict reads Automake trees; "
                    "use `cuda-probe link` as its linker launcher",
                    named);
    return fail(error,
                "%s is no source or build tree: it has neither configure.ac with "
                "Makefile.am, nor config.status with Makefile",
                named);
}

static bool open_project(Project *project, const char *dir, Error *error)
{
    Arena *arena = project->context->arena;
    const char *real = path_real(arena, dir);
    if (!real)
        return fail(error, "%s: %s", dir, strerror(errno));
    if (!path_is_dir(real))
        return fail(error, "%s is not a folder; if it is a tarball, unpack it first", dir);
    project->system = system_at(arena, real);
    return project->system ? project->system->open(project, real, error)
                           : explain_no_project(arena, dir, real, error);
}

Project *project_open(const Context *context, const char *dir, Error *error)
{
    Project *project = arena_new(context->arena, Project);
    project->context = context;
    return open_project(project, dir, error) ? project : NULL;
}

Project *project_around(const Context *context, const char *dir)
{
    Error ignored;
    const char *real = path_real(context->arena, dir);
    const char *top = real ? top_above(context->arena, real) : NULL;
    Project *project = top ? project_open(context, top, &ignored) : NULL;
    return project && project->build_dir ? project : NULL;
}

Strings project_roots(const Project *project)
{
    Arena *arena = project->context->arena;
    if (!project->build_dir || path_within(project->build_dir, project->source_dir))
        return strings_of(arena, project->source_dir);
    if (path_within(project->source_dir, project->build_dir))
        return strings_of(arena, project->build_dir);
    return strings_of(arena, project->source_dir, project->build_dir);
}

const char *project_relative(const Project *project, const char *path)
{
    const char *in_source = path_within(path, project->source_dir);
    const char *in_build = project->build_dir ? path_within(path, project->build_dir) : NULL;
    if (in_source && in_build) /* one of the two folders holds the other */
        return strlen(in_build) < strlen(in_source) ? in_build : in_source;
    return in_source ? in_source : in_build ? in_build : path;
}

const char *project_build_file(const Project *project)
{
    return project->system->build_file;
}

FixTarget project_target_of(Project *project, const char *source)
{
    return project->system->target_of(project, project_relative(project, source));
}

void project_place_fix(Project *project, const char *user, const char *output, Fix *fix)
{
    project->system->place_fix(project, user ? project_relative(project, user) : NULL,
                               output ? project_relative(project, output) : NULL, fix);
}
