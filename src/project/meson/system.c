/* The BuildSystem for a build directory that `meson setup` has made. */
#include "base/path.h"
#include "base/shell.h"
#include "project/build_system.h"
#include "project/dir.h"
#include "project/make/command.h"
#include "project/meson/fixes.h"
#include "project/ninja/command.h"

#include <jansson.h>

static bool is_top(Arena *arena, const char *dir)
{
    return path_is_dir(path_join(arena, dir, "meson-private"));
}

static const char *command_for(const Project *project, const char *option)
{
    Arena *arena = project->context->arena;
    return str_format(arena, "meson setup %s%s%s %s", option, *option ? " " : "",
                      shell_quote(arena, project->build_dir),
                      project->source_dir ? shell_quote(arena, project->source_dir) : "SOURCE-DIR");
}

static bool open_folder(Project *project, const char *dir, Error *error)
{
    Arena *arena = project->context->arena;
    const char *source, *build;
    project->build_dir = dir;
    json_t *info = json_load_file(path_join(arena, dir, "meson-info/meson-info.json"), 0, NULL);
    const bool is_recorded =
        json_unpack(info, "{s{ss,ss}}", "directories", "source", &source, "build", &build) == 0;
    const bool is_open = is_recorded ? project_set_folders(project, str_copy(arena, source),
                                                           str_copy(arena, build), error)
                                     : fail(error, "Meson did not finish in %s", dir);
    json_decref(info);
    return is_open || fail(error, "%s; run: %s", error->text,
                           command_for(project, is_recorded ? "--wipe" : ""));
}

static bool command(Project *project, Strings *argv, Error *error)
{
    Arena *arena = project->context->arena;
    const char *dir = project->build_dir;
    if (project_has_moved(project, error))
        return fail(error, "%s; run: %s", error->text, command_for(project, "--wipe"));
    if (!dir_has_file(arena, dir, "meson-private/coredata.dat"))
        return fail(error, "Meson did not finish in %s; see its meson-logs, and run: %s", dir,
                    command_for(project, ""));
    if (!dir_has_file(arena, dir, "build.ninja"))
        return fail(error,
                    "%s has no build.ninja, and only Meson's Ninja backend is supported; run: %s",
                    dir, command_for(project, "--wipe --backend=ninja"));
    return ninja_command(project, argv, error);
}

/* Meson records the options from its command lines in cmd_line.txt, as NAME = VALUE lines. */
static const char *setting(const Project *project, const char *name)
{
    Arena *arena = project->context->arena;
    const char *text = dir_read_file(arena, project->build_dir, "meson-private/cmd_line.txt");
    return text ? make_variable(arena, text, name) : NULL;
}

const BuildSystem meson_system = {
    .build_file = "meson.build",
    .build_command = "ninja",
    .is_top = is_top,
    .open = open_folder,
    .command = command,
    .setting = setting,
    .target_of = meson_target_of,
    .place_fix = meson_place_fix,
};
