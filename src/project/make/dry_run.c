#include "project/make/dry_run.h"

#include "base/shell.h"
#include "project/make/trace.h"

#include <stdlib.h>

/* Make remakes makefiles even under -n, so it is told that these are up to date. */
#define KEEP_CONFIGURATION "-o", "Makefile", "-o", "config.status"

static Process make_process(Arena *arena, const Strings *options, const char *dir)
{
    const char *named = getenv("MAKE");
    Process process = {.argv = shell_split(arena, named && *named ? named : "make"),
                       .dir = dir,
                       .environment = strings_of(arena, "MAKEFLAGS", "MFLAGS", "GNUMAKEFLAGS",
                                                 "MAKELEVEL", "MAKEFILES")};
    const Strings keep = strings_of(arena, KEEP_CONFIGURATION);
    strings_append(arena, &process.argv, &keep);
    /* -o is not passed down by itself. */
    const Strings settings = strings_of(
        arena, str_format(arena, "MAKE=%s", shell_join(arena, &process.argv)), "V=1", "-k");
    strings_append(arena, &process.argv, &settings);
    strings_append(arena, &process.argv, options);
    return process;
}

bool make_dry_run(PlannedBuild *build, const Strings *options, Error *error)
{
    const Context *context = build->context;
    Arena *arena = context->arena;
    const Strings roots = project_roots(build->project);
    if (!build->mirror)
        build->mirror = mirror_create(context, &roots, build->project->build_dir, error);
    if (!build->mirror)
        return false;
    const char *top = mirror_path(build->mirror, build->project->build_dir);
    Process process = make_process(arena, options, top);
    /* Nothing is really built, so a library of another folder never appears: .DEFAULT stands in. */
    const Strings dry =
        strings_of(arena, "-n", "-w", "--trace", "--eval=.DEFAULT: ; " NO_RULE_RECIPE);
    strings_append(arena, &process.argv, &dry);
    Outcome outcome;
    Arena *scratch = arena_create();
    const bool has_run = process_run(context, scratch, &process, &outcome, error);
    if (has_run) {
        build->plan = plan_of_trace(arena, top, outcome.out);
        if (outcome.status)
            build->failure = mirror_reword(build->mirror, outcome_reason(scratch, &outcome));
    }
    arena_destroy(scratch);
    return has_run;
}

Process make_command(const PlannedBuild *build, const Strings *options, const char *dir,
                     const Strings *goals)
{
    Arena *arena = build->context->arena;
    Process process = make_process(arena, options, dir);
    vec_push(arena, &process.argv, str_format(arena, "-j%u", build->context->jobs));
    strings_append(arena, &process.argv, goals);
    return process;
}
