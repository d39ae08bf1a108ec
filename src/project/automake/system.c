/* Automake, and any other tree that an Autoconf script has configured for make. */
#include "base/file.h"
#include "base/path.h"
#include "base/shell.h"
#include "binary/lafile.h"
#include "project/automake/fixes.h"
#include "project/build_system.h"
#include "project/make/dry_run.h"

#include <errno.h>

static bool is_configured(Arena *arena, const char *dir)
{
    return dir_has_file(arena, dir, "config.status") &&
           dir_has_file(arena, dir, "Makefile GNUmakefile");
}

static bool is_top(Arena *arena, const char *dir)
{
    return is_configured(arena, dir) ||
           (dir_has_file(arena, dir, "Makefile.am") &&
            dir_has_file(arena, dir, "configure.ac configure.in configure"));
}

static bool open_tree(Project *project, const char *dir, Error *error)
{
    Arena *arena = project->context->arena;
    project->source_dir = dir;
    if (!is_configured(arena, dir))
        return true;
    const char *path = path_join(arena, dir, "config.status");
    const char *text = file_read_text(arena, path, error);
    if (!text)
        return fail(error, "%s: %s", path, error->text);
    const char *srcdir = libtool_setting(arena, text, "srcdir");
    project->build_dir = dir;
    project->source_dir = path_real(arena, path_join(arena, dir, srcdir));
    if (!project->source_dir)
        return fail(error, "%s was configured from %s: %s", dir, srcdir, strerror(errno));
    project->configure_args = shell_split(arena, libtool_setting(arena, text, "ac_cs_config"));
    return true;
}

static Strings make_options(const Project *project)
{
    Arena *arena = project->context->arena;
    /* Time stamps that a copy has upset must not start the autotools. */
    Strings options = strings_of(arena, "ACLOCAL=:", "AUTOCONF=:", "AUTOHEADER=:", "AUTOMAKE=:");
    /* Automake never uses the built-in rules, which take time to rule out. */
    if (dir_has_file(arena, project->source_dir, "Makefile.am"))
        vec_push(arena, &options, "-r");
    return options;
}

static bool plan(PlannedBuild *build, Error *error)
{
    const Strings options = make_options(build->project);
    return make_dry_run(build, &options, error);
}

static Process command(const PlannedBuild *build, const char *dir, const Strings *goals)
{
    const Strings options = make_options(build->project);
    return make_command(build, &options, dir, goals);
}

const BuildSystem automake_system = {
    .build_file = "Makefile.am",
    .is_top = is_top,
    .open = open_tree,
    .plan = plan,
    .command = command,
    .target_of = automake_target_of,
    .place_fix = automake_place_fix,
};
