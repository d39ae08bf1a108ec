/* A folder that CMake has generated for Ninja or make. */
#include "base/file.h"
#include "base/path.h"
#include "base/shell.h"
#include "project/build_system.h"
#include "project/cmake/fixes.h"
#include "project/make/command.h"
#include "project/ninja/command.h"

#define CACHE_FILE "CMakeCache.txt"

static bool is_top(Arena *arena, const char *dir)
{
    return dir_has_file(arena, dir, CACHE_FILE);
}

static const char *read_cache(Arena *arena, const char *dir, Error *error)
{
    const char *path = path_join(arena, dir, CACHE_FILE);
    const char *cache = file_read_text(arena, path, error);
    if (!cache)
        error_set(error, "%s: %s", path, error->text);
    return cache;
}

/* The value in the line NAME:TYPE=VALUE, or "". */
static const char *cache_value(Arena *arena, const char *cache, const char *name)
{
    const char *line = strstr(cache, str_format(arena, "\n%s:", name));
    const char *equals = line ? strchr(line, '=') : NULL;
    return equals ? str_slice(arena, equals + 1, strcspn(equals + 1, "\n")) : "";
}

static const char *command_for(const Project *project, const char *option)
{
    Arena *arena = project->context->arena;
    return str_format(arena, "cmake %s%s-S %s -B %s", option, *option ? " " : "",
                      project->source_dir ? shell_quote(arena, project->source_dir)
                                          : "SOURCE-FOLDER",
                      shell_quote(arena, project->build_dir));
}

static bool open_folder(Project *project, const char *dir, Error *error)
{
    Arena *arena = project->context->arena;
    const char *cache = read_cache(arena, dir, error);
    if (!cache)
        return false;
    const char *source = cache_value(arena, cache, "CMAKE_HOME_DIRECTORY");
    const char *build = cache_value(arena, cache, "CMAKE_CACHEFILE_DIR");
    project->build_dir = dir;
    if (!*source || !*build)
        error_set(error, "%s/" CACHE_FILE " is incomplete", dir);
    else if (project_set_folders(project, source, build, error))
        return true;
    return fail(error, "%s; run: %s", error->text, command_for(project, "--fresh"));
}

/* What a plain `cmake --build` builds, where the folder has several configurations; else NULL. */
static const char *default_configuration(Arena *arena, const char *cache)
{
    const char *named = cache_value(arena, cache, "CMAKE_DEFAULT_BUILD_TYPE");
    const Strings all =
        str_split(arena, cache_value(arena, cache, "CMAKE_CONFIGURATION_TYPES"), ";");
    return !str_ends(cache_value(arena, cache, "CMAKE_GENERATOR"), "Multi-Config") ? NULL
           : *named                                                                ? named
           : all.len                                                               ? all.at[0]
                                                                                   : NULL;
}

static bool command(Project *project, Strings *argv, Error *error)
{
    Arena *arena = project->context->arena;
    const char *dir = project->build_dir, *cache = read_cache(arena, dir, error);
    if (!cache)
        return false;
    if (project_has_moved(project, error))
        return fail(error, "%s; run: %s", error->text, command_for(project, "--fresh"));
    const char *name = cache_value(arena, cache, "CMAKE_GENERATOR");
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
    const char *program = cache_value(arena, cache, "CMAKE_MAKE_PROGRAM");
    if (!(is_ninja ? ninja_command : make_command)(project, argv, error))
        return false;
    if (*program)
        *argv = strings_of(arena, program, *vec_last(argv));
    return true;
}

const BuildSystem cmake_system = {
    .build_file = "CMakeLists.txt",
    .build_command = "cmake --build .",
    .is_top = is_top,
    .open = open_folder,
    .command = command,
    .target_of = cmake_target_of,
    .place_fix = cmake_place_fix,
};
