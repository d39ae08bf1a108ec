#include "project/build.h"

#include "base/file.h"
#include "base/path.h"
#include "project/build_system.h"

PlannedBuild *build_plan(Project *project, Error *error)
{
    const Context *context = project->context;
    PlannedBuild *build = arena_new(context->arena, PlannedBuild);
    *build = (PlannedBuild){.context = context, .project = project};
    context_progress(context, "planning the build", 0, 1);
    const bool is_planned = project->system->plan(build, error);
    context_progress(context, "", 1, 1);
    return is_planned ? build : NULL;
}

const Goal *build_pending_goal(const PlannedBuild *build, const char *path)
{
    const Goal *goal = map_get(&build->plan->goals, path);
    return goal && !goal->has_no_rule && !map_has(&build->attempts, path) && !path_is_file(path)
               ? goal
               : NULL;
}

const Goal *build_goal_naming(const PlannedBuild *build, const char *name)
{
    vec_each (entry, &build->plan->goals.entries) {
        const Goal *goal = entry->value;
        if (!map_has(&build->attempts, goal->path) && strstr(goal->recipe.at, name))
            return goal;
    }
    return NULL;
}

/* Why it failed, or NULL. */
static const char *run_recipes(PlannedBuild *build, const char *dir, const Strings *names)
{
    Arena *arena = build->context->arena;
    Error error;
    Outcome outcome;
    const Process process = build->project->system->command(build, dir, names);
    if (!mirror_detach(build->mirror, &error) ||
        !process_run(build->context, arena, &process, &outcome, &error))
        return str_copy(arena, error.text);
    return outcome.status ? mirror_reword(build->mirror, outcome_reason(arena, &outcome)) : NULL;
}

/* A recipe may count on a folder that a whole build would have made by then, for its objects. */
static void make_folder_of(const PlannedBuild *build, const Goal *goal)
{
    Arena *arena = build->context->arena;
    const char *dir = path_dir(arena, goal->path);
    Error ignored; /* the recipe will say so */
    vec_each (root, &build->mirror->roots)
        if (path_within(dir, mirror_path(build->mirror, *root)))
            dir_make(arena, dir, &ignored);
}

void build_generate(PlannedBuild *build, const Goals *goals)
{
    Arena *arena = build->context->arena;
    Map by_dir = {0};
    vec_each (goal, goals) {
        if (!map_add(arena, &build->attempts, (*goal)->path))
            continue;
        make_folder_of(build, *goal);
        Goals *same_dir = map_obtain(arena, &by_dir, (*goal)->dir, Goals);
        vec_push(arena, same_dir, *goal);
    }
    size_t done = 0;
    vec_each (entry, &by_dir.entries) {
        const Goals *same_dir = entry->value;
        Strings names = {0};
        vec_each (goal, same_dir)
            vec_push(arena, &names, (*goal)->name);
        context_progress(build->context, "generating sources", done++, by_dir.entries.len);
        const char *failure = run_recipes(build, entry->key, &names);
        vec_each (goal, same_dir)
            map_put(arena, &build->attempts, (*goal)->path,
                    failure ? str_copy(arena, failure) : NULL);
    }
    context_progress(build->context, "", done, done);
}

const char *build_why_missing(const PlannedBuild *build, const char *path)
{
    const char *failure = map_get(&build->attempts, path);
    return failure ? str_format(build->context->arena, "it cannot be generated: %s", failure)
                   : "it does not exist, and no rule makes it";
}

Process build_shell(const PlannedBuild *build, Arena *arena, const char *title, const char *dir,
                    const char *line)
{
    (void)build;
    return (Process){.argv = strings_of(arena, "/bin/sh", "-c", line), .title = title, .dir = dir};
}
