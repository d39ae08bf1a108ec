/* The BuildSystem for a build directory that CMake has generated for Ninja or make. */
#include "base/shell.h"
#include "project/build_system.h"
#include "project/cmake/cache.h"
#include "project/cmake/fixes.h"
#include "project/dir.h"
#include "project/make/command.h"
#include "project/ninja/command.h"

static bool is_top(Arena *arena, const char *dir)
{
    return dir_has_file(arena, dir, CMAKE_CACHE_FILE);
}

/* Returns the cmake command that configures the build directory again, for an error message. */
static const char *command_for(const Project *project, const char *option)
{
    Arena *arena = project->context->arena;
    return str_format(arena, "cmake %s%s-S %s -B %s", option, *option ? " " : "",
                      project->source_dir ? shell_quote(arena, project->source_dir) : "SOURCE-DIR",
                      shell_quote(arena, project->build_dir));
}

static bool open_folder(Project *project, const char *dir, Error *error)
{
    Arena *arena = project->context->arena;
    const char *cache = cmake_cache_read(arena, dir, error);
    if (!cache)
        return false;
    const char *source = cmake_cache_value(arena, cache, "CMAKE_HOME_DIRECTORY");
    const char *build = cmake_cache_value(arena, cache, "CMAKE_CACHEFILE_DIR");
    project->build_dir = dir;
    if (!*source || !*build)
        error_set(error, "%s/" CMAKE_CACHE_FILE " is incomplete", dir);
    else if (project_set_folders(project, source, build, error))
        return true;
    return fail(error, "%s; run: %s", error->text, command_for(project, "--fresh"));
}

/*
 * Returns the configuration that a plain `cmake --build` builds with a multi-config generator.
 * Returns NULL for other generators.
 */
static const char *default_configuration(Arena *arena, const char *cache)
{
    const char *named = cmake_cache_value(arena, cache, "CMAKE_DEFAULT_BUILD_TYPE");
    const Strings all =
        str_split(arena, cmake_cache_value(arena, cache, "CMAKE_CONFIGURATION_TYPES"), ";");
    return !str_ends(cmake_cache_value(arena, cache, "CMAKE_GENERATOR"), "Multi-Config") ? NULL
           : *named                                                                      ? named
           : all.len                                                                     ? all.at[0]
                                                                                         : NULL;
}

static bool command(Project *project, Strings *argv, Error *error)
{
    Arena *arena = project->context->arena;
    const char *dir = project->build_dir, *cache = cmake_cache_read(arena, dir, error);
    if (!cache)
        return false;
    if (project_has_moved(project, error))
        return fail(error, "%s; run: %s", error->text, command_for(project, "--fresh"));
    const char *name = cmake_cache_value(arena, cache, "CMAKE_GENERATOR");
    const bool is_ninja = str_starts(name, "Ninja");
    if (!is_ninja && !str_eq(name, "Unix Makefiles"))
        return fail(error,
                    "%s is from CMake's generator \"%s\", and only Ninja and Unix Makefiles are "
                    "supported; run: %s",
                    dir, name, command_for(project, "--fresh -G Ninja"));
    if (!dir_has_file(arena, dir, is_ninja ? "build.ninja" : "Makefile"))
        return fail(error, "CMake did not finish in %s; to see why, run: %s", dir,
                    command_for(project, ""));
    project->configuration = default_configuration(arena, cache);
    const char *program = cmake_cache_value(arena, cache, "CMAKE_MAKE_PROGRAM");
    if (!(is_ninja ? ninja_command : make_command)(project, argv, error))
        return false;
    if (*program)
        *argv = strings_of(arena, program, *vec_last(argv));
    return true;
}

static const char *setting(const Project *project, const char *name)
{
    Arena *arena = project->context->arena;
    Error ignored;
    const char *cache = cmake_cache_read(arena, project->build_dir, &ignored);
    return cache ? cmake_cache_value(arena, cache, name) : NULL;
}

const BuildSystem cmake_system = {
    .build_file = "CMakeLists.txt",
    .build_command = "cmake --build .",
    .is_top = is_top,
    .open = open_folder,
    .command = command,
    .setting = setting,
    .target_of = cmake_target_of,
    .place_fix = cmake_place_fix,
};
