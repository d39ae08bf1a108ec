/*
 * Recognizes the build system of a directory, and dispatches to it. The checks use a Project for
 * two things: to start the build, and to express a Fix as an edit of the user's build files.
 *
 * 1. project_open() offers the directory to each BuildSystem in turn (build_system.h, and a
 *    subdirectory for each system). The first to recognize it finds the source and build
 *    directories.
 * 2. project_build_command() returns the command that builds the tree. configure_line.c does the
 *    same for the configure step, and options.c lists that step's options.
 * 3. project_place_fix() takes a Fix such as "link with -lm", and has the system's fixes.c find the
 *    target and add text edits to the Fix. The editing primitives are in build_file.c and
 *    flag_edits.c.
 * 4. patch.c applies those edits in memory, and prints them as a diff.
 *
 * No build language is fully evaluated. Where a generator has recorded its targets, those records
 * are used, and the build files are parsed only far enough to find the place for an edit. An edit
 * is therefore a guess until a check has tried it.
 */
#include "project/project.h"

#include "base/file.h"
#include "base/path.h"
#include "base/shell.h"
#include "project/build_system.h"
#include "project/dir.h"
#include "project/extern_c.h"

#define GENERATOR_INPUTS "CMakeLists.txt meson.build"

/*
 * The first system that recognizes a directory is used, so generators come before make and Ninja.
 */
static const BuildSystem *const systems[] = {&cmake_system, &meson_system, &automake_system,
                                             &ninja_system, &make_system};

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

/* Returns DIR or its nearest ancestor that is the top of a tree, or NULL. */
static const char *top_above(Arena *arena, const char *dir)
{
    for (; !project_is_at(arena, dir); dir = path_dir(arena, dir))
        if (str_eq(dir, "/"))
            return NULL;
    return dir;
}

static bool explain_no_build_dir(Arena *arena, const char *named, const char *dir, Error *error)
{
    const char *source = shell_quote(arena, named);
    const char *build = shell_quote(arena, path_from(arena, named, "build"));
    if (dir_has_file(arena, dir, "CMakeLists.txt"))
        return fail(
            error,
            "%s is a CMake source directory; name its build directory, add --configure, or make one with: "
            "cmake -S %s -B %s",
            named, source, build);
    return fail(
        error,
        "%s is a Meson source directory; name its build directory, add --configure, or make one with: "
        "meson setup %s %s",
        named, build, source);
}

static bool explain_no_project(Arena *arena, const char *named, const char *dir, Error *error)
{
    const char *top = top_above(arena, dir);
    if (top && dir_has_file(arena, dir, "Makefile.am Makefile cmake_install.cmake"))
        return fail(error, "%s is only part of a tree; name its top directory, %s", named, top);
    if (dir_has_file(arena, dir, "config.log config.status"))
        return fail(error,
                    "configure did not finish in %s; see its config.log, or name the source tree",
                    named);
    if (dir_has_file(arena, dir, GENERATOR_INPUTS))
        return explain_no_build_dir(arena, named, dir, error);
    if (dir_has_file(arena, dir, "configure configure.ac"))
        return fail(
            error,
            "%s has no Makefile yet, and no Makefile.am to read; run its configure first, or add --configure",
            named);
    return fail(
        error,
        "%s is not a source or build tree: it has no Makefile.am, Makefile, CMakeCache.txt or "
        "build.ninja",
        named);
}

static Project *open_top(const Context *context, const char *dir, Error *error)
{
    Project *project = arena_new(context->arena, Project);
    *project = (Project){.context = context, .system = system_at(context->arena, dir)};
    return project->system && project->system->open(project, dir, error) ? project : NULL;
}

/*
 * Returns the build directories that CMake or Meson has made for DIR, one or two levels below it.
 */
static Strings build_dirs_in(const Context *context, const char *dir)
{
    static const char *const patterns[] = {"*/CMakeCache.txt", "*/meson-private",
                                           "*/*/CMakeCache.txt", "*/*/meson-private"};
    Strings dirs = {0};
    array_each (pattern, patterns) {
        const Strings marks = file_glob_under(context->arena, dir, *pattern);
        vec_each (mark, &marks) {
            Error ignored;
            const char *real = path_real(context->arena, path_dir(context->arena, *mark));
            const Project *project = real ? open_top(context, real, &ignored) : NULL;
            if (project && str_eq(project->source_dir, dir))
                strings_add_once(context->arena, &dirs, real);
        }
    }
    return dirs;
}

Project *project_open(const Context *context, const char *dir, Error *error)
{
    Arena *arena = context->arena;
    const char *real = dir_resolve(arena, dir, error);
    if (!real)
        return NULL;
    const BuildSystem *system = system_at(arena, real);
    const bool may_be_source = !system || system == &make_system;
    const Strings build_dirs = may_be_source && dir_has_file(arena, real, GENERATOR_INPUTS)
                                   ? build_dirs_in(context, real)
                                   : (Strings){0};
    if (build_dirs.len == 1 || system)
        return open_top(context, build_dirs.len == 1 ? build_dirs.at[0] : real, error);
    if (build_dirs.len)
        error_set(error, "%s has several build directories; name one of: %s", dir,
                  shell_join(arena, &build_dirs));
    else
        explain_no_project(arena, dir, real, error);
    return NULL;
}

Project *project_of_sources(const Context *context, const char *dir)
{
    Project *project = arena_new(context->arena, Project);
    *project = (Project){.context = context, .source_dir = path_real(context->arena, dir)};
    return project->source_dir ? project : NULL;
}

Project *project_around(const Context *context, const char *dir)
{
    Arena *arena = context->arena;
    const char *real = path_real(arena, dir);
    const char *top = real ? top_above(arena, real) : NULL;
    /*
     * A hand-written makefile may be run by one in the parent directory, so move up while there is
     * one.
     */
    while (top && !str_eq(top, "/") && system_at(arena, top) == &make_system &&
           !dir_has_file(arena, top, "config.status") && system_at(arena, path_dir(arena, top)))
        top = path_dir(arena, top);
    Error ignored;
    Project *project = top ? open_top(context, top, &ignored) : NULL;
    return project && project->build_dir ? project : NULL;
}

bool project_build_command(Project *project, unsigned jobs, Strings *argv, Error *error)
{
    Arena *arena = project->context->arena;
    vec_each (argument, &project->build_args)
        if (name_matches(*argument, "-C* --directory*"))
            return fail(error, "%s: name the directory that the build is to run in as the tree",
                        *argument);
    if (!project->system->command(project, argv, error))
        return false;
    vec_push(arena, argv, str_format(arena, "-j%u", jobs));
    strings_append(arena, argv, &project->build_args);
    return true;
}

const char *project_setting(const Project *project, const char *name)
{
    return project->system->setting ? project->system->setting(project, name) : NULL;
}

const char *project_usual_command(const Project *project)
{
    return project->system->build_command;
}

const char *project_build_file(const Project *project)
{
    return project->system->build_file;
}

FixTarget project_target_of(Project *project, const char *source)
{
    return project->system->target_of
               ? project->system->target_of(project, project_relative(project, source))
               : (FixTarget){0};
}

/*
 * The rules in diagnose do not know the build system, so some fixes include advice for CMake. This
 * removes that advice if the project uses another system.
 */
static void drop_advice_for_cmake(const Project *project, Fix *fix)
{
    const char *aside = fix->text ? strstr(fix->text, " (CMake: ") : NULL;
    if (project->system == &cmake_system || !fix->text)
        return;
    if (aside)
        fix->text = str_format(project->context->arena, "%.*s%s", (int)(aside - fix->text),
                               fix->text, strchr(aside, ')') ? strchr(aside, ')') + 1 : "");
    else if (fix->is_alternative && strstr(fix->text, "CMake"))
        *fix = (Fix){.is_alternative = true};
}

bool file_edits_write(Arena *arena, const char *source_dir, const FileEdits *edits, Error *error)
{
    vec_each (edit, edits)
        if (!file_write(path_join(arena, source_dir, edit->path), edit->text, error))
            return fail(error, "cannot edit %s: %s", edit->path, error->text);
    return true;
}

void project_place_fix(Project *project, const char *user, const char *output, Fix *fix)
{
    if (fix->kind == FIX_DECLARE_EXTERN_C)
        declare_extern_c(project, fix);
    else if (project->system->place_fix)
        project->system->place_fix(project, project_relative(project, user),
                                   project_relative(project, output), fix);
    drop_advice_for_cmake(project, fix);
}
