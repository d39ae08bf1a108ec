/* The BuildSystem for a build.ninja that was written by hand or by an unknown generator. */
#include "project/build_system.h"
#include "project/dir.h"
#include "project/ninja/command.h"

static bool is_top(Arena *arena, const char *dir)
{
    return dir_has_file(arena, dir, "build.ninja");
}

static bool open_folder(Project *project, const char *dir, Error *error)
{
    (void)error;
    project->source_dir = project->build_dir = dir;
    return true;
}

const BuildSystem ninja_system = {
    .build_file = "build.ninja",
    .build_command = "ninja",
    .is_top = is_top,
    .open = open_folder,
    .command = ninja_command,
};
