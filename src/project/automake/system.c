/* An Automake tree, before or after configure. */
#include "base/path.h"
#include "project/automake/fixes.h"
#include "project/automake/refresh.h"
#include "project/build_system.h"
#include "project/make/autoconf.h"
#include "project/make/dry_run.h"

static bool is_top(Arena *arena, const char *dir)
{
    if (dir_has_file(arena, dir, "Makefile.am"))
        return dir_has_file(arena, dir, "configure.ac configure.in configure");
    Error ignored;
    const char *source =
        autoconf_has_run(arena, dir) ? autoconf_source_dir(arena, dir, &ignored) : NULL;
    return source && dir_has_file(arena, source, "Makefile.am");
}

static bool open_tree(Project *project, const char *dir, Error *error)
{
    project->source_dir = dir;
    return !autoconf_has_run(project->context->arena, dir) || autoconf_open(project, dir, error);
}

static Strings make_options(const Project *project)
{
    Arena *arena = project->context->arena;
    Strings options = autoconf_make_options(arena);
    vec_push(arena, &options, "-r"); /* the built-in rules are never used, and take time */
    return options;
}

static bool plan(PlannedBuild *build, Error *error)
{
    const Strings options = make_options(build->project);
    if (!make_mirror(build, error))
        return false;
    automake_refresh(build);
    /* Time stamps that were out of order when configure ran hide no change of the user's. */
    Arena *arena = build->context->arena;
    const char *status = path_join(arena, build->project->build_dir, "config.status");
    const bool would_mislead =
        build->why_stale &&
        (build->project->edits.len || path_modified(build->changed_file) > path_modified(status));
    return would_mislead || make_dry_run(build, &options, error);
}

static Process command(const PlannedBuild *build, const char *dir, const Strings *goals)
{
    const Strings options = make_options(build->project);
    return make_command(build, &options, dir, goals);
}

const BuildSystem automake_system = {
    .build_file = "Makefile.am",
    .build_command = "make",
    .is_top = is_top,
    .open = open_tree,
    .plan = plan,
    .command = command,
    .target_of = automake_target_of,
    .place_fix = automake_place_fix,
};
