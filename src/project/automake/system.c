/* The BuildSystem for an Automake tree, before or after configure. */
#include "base/file.h"
#include "base/path.h"
#include "project/automake/fixes.h"
#include "project/build_system.h"
#include "project/dir.h"
#include "project/make/autoconf.h"
#include "project/make/command.h"

static bool is_top(Arena *arena, const char *dir)
{
    if (dir_has_file(arena, dir, "Makefile.am"))
        return dir_has_file(arena, dir, "configure.ac configure.in configure");
    Error ignored;
    const char *source =
        autoconf_has_run(arena, dir) ? autoconf_source_dir(arena, dir, &ignored) : NULL;
    return source && dir_has_file(arena, source, "Makefile.am");
}

/*
 * Some configure scripts build in a subdirectory, and leave a Makefile in DIR that forwards each
 * goal. Returns that subdirectory, or NULL.
 */
static const char *configured_subfolder(Arena *arena, const char *dir)
{
    const Strings marks = dir_has_file(arena, dir, "Makefile")
                              ? file_glob_under(arena, dir, "*/config.status")
                              : (Strings){0};
    vec_each (mark, &marks) {
        Error ignored;
        const char *folder = path_dir(arena, *mark);
        if (str_compare(autoconf_source_dir(arena, folder, &ignored), dir) == 0)
            return folder;
    }
    return NULL;
}

static bool open_tree(Project *project, const char *dir, Error *error)
{
    Arena *arena = project->context->arena;
    const char *configured = autoconf_has_run(arena, dir) ? dir : configured_subfolder(arena, dir);
    project->source_dir = dir;
    if (configured && !autoconf_open(project, configured, error))
        return false;
    project->build_dir = configured ? dir : NULL;
    return true;
}

const BuildSystem automake_system = {
    .build_file = "Makefile.am",
    .build_command = "make",
    .is_top = is_top,
    .open = open_tree,
    .command = make_command,
    .target_of = automake_target_of,
    .place_fix = automake_place_fix,
};
