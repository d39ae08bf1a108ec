#include "project/build.h"

#include "base/file.h"
#include "base/path.h"
#include "command/command_line.h"
#include "project/build_system.h"

#include <errno.h>

enum { MOST_TRIES = 4 };

/* The mirror has no objects, but a tree may ship some that nothing makes. */
static void restore_shipped_objects(const PlannedBuild *build)
{
    Arena *arena = build->context->arena;
    vec_each (link, &build->plan->links) {
        vec_each (word, &(*link)->command) {
            if (*word->text == '-' || file_kind(word->text) < FILE_OBJECT)
                continue;
            const char *path = path_normalize(arena, path_join(arena, (*link)->dir, word->text));
            if (!plan_step_of(build->plan, path))
                mirror_restore(build->mirror, path);
        }
    }
}

PlannedBuild *build_plan(Project *project, Error *error)
{
    const Context *context = project->context;
    PlannedBuild *build = arena_new(context->arena, PlannedBuild);
    *build = (PlannedBuild){
        .context = context, .project = project, .plan = arena_new(context->arena, Plan)};
    context_progress(context, "planning the build", 0, 1);
    const bool is_planned = project->system->plan(build, error);
    context_progress(context, "", 1, 1);
    if (!is_planned)
        return NULL;
    vec_each (symlink, &build->mirror->symlinks)
        plan_add_symlink(context->arena, build->plan, symlink->from, symlink->to);
    restore_shipped_objects(build);
    return build;
}

bool build_mirror(PlannedBuild *build, MirrorEdit *edit, const Map *left_out, Error *error)
{
    Arena *arena = build->context->arena;
    const Project *project = build->project;
    Mirror *mirror = build->mirror = mirror_create(build->context, edit, error);
    if (!mirror)
        return false;
    if (project->recorded_build_dir)
        mirror_alias(mirror, project->recorded_build_dir, project->build_dir);
    if (project->recorded_source_dir)
        mirror_alias(mirror, project->recorded_source_dir, project->source_dir);
    const Strings roots = project_roots(project);
    mirror->left_out = *left_out;
    if (!mirror_fill(mirror, &roots, project->build_dir, error))
        return false;
    vec_each (change, &project->edits) {
        const char *path = path_join(arena, project->source_dir, change->path);
        if (!mirror_replace(mirror, path, change->text))
            return fail(error, "cannot write the copy of %s: %s", path, strerror(errno));
    }
    return true;
}

/* CMake names the place on one line, and says what is wrong there on the next. */
static const char *generator_reason(Arena *arena, const Outcome *outcome)
{
    const Strings lines =
        str_split(arena, str_format(arena, "%s%s", outcome->err, outcome->out), "\n");
    vec_each (line, &lines) {
        if (str_starts(*line, "CMake Error") && str_ends(*line, ":") && line < vec_last(&lines))
            return str_format(arena, "%s %s", *line, str_trim(arena, line[1]));
        if (strcasestr(*line, "error:") || strstr(*line, " is missing on your system"))
            return *line;
    }
    return outcome_reason(arena, outcome);
}

bool build_regenerate(PlannedBuild *build, const Process *process)
{
    Arena *arena = build->context->arena;
    Error error;
    Outcome outcome;
    context_progress(build->context, "generating the build files anew", 0, 1);
    const bool has_run = build_run(build, arena, process, &outcome, &error);
    if (has_run && outcome.status == 0)
        return true;
    const char *reason = has_run ? generator_reason(arena, &outcome) : error.text;
    build->why_stale = str_format(arena, "they cannot be generated anew: %s",
                                  mirror_reword(build->mirror, reason));
    return false;
}

const Goal *build_pending_goal(const PlannedBuild *build, const char *path)
{
    const Goal *goal = map_get(&build->plan->goals, path);
    return goal && !map_has(&build->attempts, path) && !path_is_file(path) ? goal : NULL;
}

const Goal *build_goal_naming(const PlannedBuild *build, const char *name)
{
    vec_each (entry, &build->plan->goals.entries) {
        const Goal *goal = entry->value;
        if (!goal->is_recursive && !map_has(&build->attempts, goal->path) &&
            strstr(goal->recipe.at, name))
            return goal;
    }
    const Goal *preparation = build->plan->preparation;
    return preparation && !map_has(&build->attempts, preparation->path) ? preparation : NULL;
}

bool build_run(PlannedBuild *build, Arena *arena, const Process *process, Outcome *outcome,
               Error *error)
{
    for (int tries = 1;; tries++) {
        Process confined = *process;
        confined.environment = mirror_environment(build->mirror, arena);
        strings_append(arena, &confined.environment, &process->environment);
        if (!process_run(build->context, arena, &confined, outcome, error))
            return false;
        if (tries == MOST_TRIES || !mirror_admit(build->mirror, outcome->err))
            return true;
    }
}

/* Why it failed, or NULL. */
static const char *run_recipes(PlannedBuild *build, const char *dir, const Strings *names)
{
    Arena *arena = build->context->arena;
    Error error;
    Outcome outcome;
    const Process process = build->project->system->command(build, dir, names);
    if (!build_run(build, arena, &process, &outcome, &error))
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

/* Whether the recipe names the library or the file at PATH, or a folder on the way to it. */
static bool may_make(Arena *arena, const Goal *goal, const char *path)
{
    const char *name = path_base(path), *below = path_within(path, goal->dir);
    const char *stem = str_slice(arena, name, strcspn(name, "."));
    const char *dir =
        below && strchr(below, '/') ? str_slice(arena, below, strcspn(below, "/")) : NULL;
    return !goal->is_recursive &&
           (strstr(goal->recipe.at, str_starts(name, "lib") ? stem : name) ||
            (dir && (strstr(goal->recipe.at, dir) || strstr(goal->name, dir))));
}

bool build_provide(PlannedBuild *build, const char *path, size_t step)
{
    Arena *arena = build->context->arena;
    vec_each (entry, &build->plan->goals.entries) {
        const Goal *goal = entry->value;
        if (goal->step < step && may_make(arena, goal, path) && !path_is_file(path))
            build_generate(build, &(Goals){&goal, 1, 1});
    }
    return path_is_file(path);
}

bool build_provide_library(PlannedBuild *build, const Link *link, const char *name)
{
    Arena *arena = build->context->arena;
    const CommandLine line = link_command_line(arena, link);
    const Strings dirs = command_values(arena, &line, OPT_LIBRARY_DIR);
    vec_each (named, &dirs) {
        const char *dir = path_normalize(arena, path_join(arena, link->dir, *named));
        const char *stem = str_format(arena, "%s/lib%s", dir, name);
        if (path_within(dir, build->mirror->prefix) &&
            (build_provide(build, str_format(arena, "%s.a", stem), link->step) ||
             path_is_file(str_format(arena, "%s.so", stem))))
            return true;
    }
    return false;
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
    return (Process){
        .argv = strings_of(arena, "/bin/sh", "-c", mirror_redirect(build->mirror, arena, line)),
        .title = title,
        .dir = dir};
}
