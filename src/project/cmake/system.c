/* A folder that CMake has generated for Ninja or make. */
#include "base/file.h"
#include "base/path.h"
#include "base/shell.h"
#include "project/build_system.h"
#include "project/cmake/fixes.h"
#include "project/cmake/makefiles.h"
#include "project/ninja/manifest.h"
#include "project/rules/planner.h"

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

/* What FetchContent has fetched is there already, and the mirror has no .git to update. */
static const char *edit_cache(Arena *arena, const char *path, char *text)
{
    return str_eq(path_base(path), CACHE_FILE)
               ? str_format(arena, "%s\nFETCHCONTENT_FULLY_DISCONNECTED:BOOL=ON\n", text)
               : text;
}

/* The build starts by matching each file(GLOB CONFIGURE_DEPENDS) again. */
static bool has_changed_glob(PlannedBuild *build, const RuleGraph *graph)
{
    (void)graph;
    Arena *arena = build->context->arena;
    const char *dir = build->project->build_dir;
    const char *script = path_join(arena, dir, "CMakeFiles/VerifyGlobs.cmake");
    Error ignored; /* with no CMake to ask, the list of files stands */
    Outcome outcome;
    const char *cache = path_is_file(script) ? read_cache(arena, dir, &ignored) : NULL;
    if (!cache)
        return false;
    const Process process = {.argv = strings_of(arena, cache_value(arena, cache, "CMAKE_COMMAND"),
                                                "-P", mirror_path(build->mirror, script))};
    if (build_run(build, arena, &process, &outcome, &ignored) &&
        strstr(outcome.err, "GLOB mismatch"))
        build->changed_file = "a folder that file(GLOB) lists";
    return build->changed_file != NULL;
}

/* CMake's own rule would also match the globs, each time. */
static RuleGraph *read_ninja(Arena *arena, const char *dir, Error *error)
{
    RuleGraph *graph = ninja_read(arena, dir, error);
    if (!graph)
        return NULL;
    Strings inputs = {0};
    vec_each (input, &graph->configuration.inputs)
        if (!str_ends(*input, "/cmake.verify_globs"))
            vec_push(arena, &inputs, *input);
    graph->configuration.inputs = inputs;
    return graph;
}

static bool plan(PlannedBuild *build, Error *error)
{
    Arena *arena = build->context->arena;
    const Project *project = build->project;
    const char *dir = project->build_dir, *cache = read_cache(arena, dir, error);
    if (!cache)
        return false;
    if (project_has_moved(project, error))
        return fail(error, "%s; run: %s", error->text, command_for(project, "--fresh"));
    const char *name = cache_value(arena, cache, "CMAKE_GENERATOR");
    const bool is_ninja = str_starts(name, "Ninja");
    if (!is_ninja && !str_eq(name, "Unix Makefiles"))
        return fail(error,
                    "%s is from CMake's generator \"%s\", and only Ninja and Unix Makefiles can be "
                    "read; run: %s",
                    dir, name, command_for(project, "--fresh -G Ninja"));
    if (!dir_has_file(arena, dir, is_ninja ? "build.ninja" : "Makefile"))
        return fail(error, "CMake did not finish in %s; to see why, run: %s", dir,
                    command_for(project, ""));
    const Generator generator = {is_ninja ? read_ninja : cmake_read_makefiles, edit_cache,
                                 has_changed_glob, command_for(project, "")};
    return rules_plan(build, &generator, error);
}

const BuildSystem cmake_system = {
    .build_file = "CMakeLists.txt",
    .build_command = "cmake --build .",
    .is_top = is_top,
    .open = open_folder,
    .plan = plan,
    .command = rules_command,
    .target_of = cmake_target_of,
    .place_fix = cmake_place_fix,
};
