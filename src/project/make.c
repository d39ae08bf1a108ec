#include "project/make.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/shell.h"

#include <stdlib.h>

/* Make remakes makefiles even under -n, so it is told that these are up to date. */
#define KEEP_CONFIGURATION "-o", "Makefile", "-o", "config.status"

static Process make_process(const Make *make, const char *dir)
{
    Arena *arena = make->context->arena;
    const char *named = getenv("MAKE");
    Process process = {.argv = shell_split(arena, named && *named ? named : "make"),
                       .dir = dir,
                       .environment = strings_of(arena, "MAKEFLAGS", "MFLAGS", "GNUMAKEFLAGS",
                                                 "MAKELEVEL", "MAKEFILES")};
    const Strings keep = strings_of(arena, KEEP_CONFIGURATION);
    strings_append(arena, &process.argv, &keep);
    /* -o is not passed down by itself. Time stamps that a copy has upset must not start autotools.
     */
    const Strings settings =
        strings_of(arena, str_format(arena, "MAKE=%s", shell_join(arena, &process.argv)),
                   "ACLOCAL=:", "AUTOCONF=:", "AUTOHEADER=:", "AUTOMAKE=:", "V=1", "-k");
    strings_append(arena, &process.argv, &settings);
    if (make->is_automake) /* it never uses the built-in rules, which take time to rule out */
        vec_push(arena, &process.argv, "-r");
    return process;
}

static const char *diagnostic(const Make *make, const Outcome *outcome)
{
    return mirror_reword(make->mirror, outcome_reason(make->context->arena, outcome));
}

Make *make_plan(const Context *context, Mirror *mirror, const char *build_dir, Error *error)
{
    Arena *arena = context->arena;
    const char *top = mirror_path(mirror, build_dir);
    Make *make = arena_new(arena, Make);
    *make = (Make){.context = context, .mirror = mirror};
    vec_each (path, &mirror->linked)
        make->is_automake |= str_eq(path_base(*path), "Makefile.am");
    Process process = make_process(make, top);
    /* Nothing is really built, so a library of another folder never appears: .DEFAULT stands in. */
    const Strings dry =
        strings_of(arena, "-n", "-w", "--trace", "--eval=.DEFAULT: ; " NO_RULE_RECIPE);
    strings_append(arena, &process.argv, &dry);
    Outcome outcome;
    Arena *scratch = arena_create();
    context_progress(context, "asking make for its plan", 0, 1);
    const bool has_run = process_run(context, scratch, &process, &outcome, error);
    context_progress(context, "", 1, 1);
    if (has_run) {
        make->plan = plan_parse(arena, top, outcome.out);
        make->failure = outcome.status ? diagnostic(make, &outcome) : NULL;
    }
    arena_destroy(scratch);
    return has_run ? make : NULL;
}

const Goal *make_pending_goal(const Make *make, const char *path)
{
    const Goal *goal = map_get(&make->plan->goals, path);
    return goal && !goal->has_no_rule && !map_has(&make->attempts, path) && !path_is_file(path)
               ? goal
               : NULL;
}

const Goal *make_goal_naming(const Make *make, const char *name)
{
    vec_each (entry, &make->plan->goals.entries) {
        const Goal *goal = entry->value;
        if (!map_has(&make->attempts, goal->path) && strstr(goal->recipe.at, name))
            return goal;
    }
    return NULL;
}

static const char *run_recipes(Make *make, const char *dir, const Strings *names)
{
    Arena *arena = make->context->arena;
    Error error;
    Outcome outcome;
    Process process = make_process(make, dir);
    vec_push(arena, &process.argv, str_format(arena, "-j%u", make->context->jobs));
    strings_append(arena, &process.argv, names);
    if (!mirror_detach(make->mirror, &error) ||
        !process_run(make->context, arena, &process, &outcome, &error))
        return str_copy(arena, error.text);
    return outcome.status ? diagnostic(make, &outcome) : NULL;
}

/* A recipe may count on a folder that a whole build would have made by then, for its objects. */
static void make_folder_of(const Make *make, const Goal *goal)
{
    Arena *arena = make->context->arena;
    const char *dir = path_dir(arena, goal->path);
    Error ignored; /* the recipe will complain */
    vec_each (root, &make->mirror->roots)
        if (path_within(dir, mirror_path(make->mirror, *root)))
            dir_make(arena, dir, &ignored);
}

void make_generate(Make *make, const Goals *goals)
{
    Arena *arena = make->context->arena;
    Map by_dir = {0};
    vec_each (goal, goals) {
        if (!map_add(arena, &make->attempts, (*goal)->path))
            continue;
        make_folder_of(make, *goal);
        Goals *same_dir = map_obtain(arena, &by_dir, (*goal)->dir, Goals);
        vec_push(arena, same_dir, *goal);
    }
    size_t done = 0;
    vec_each (entry, &by_dir.entries) {
        const Goals *same_dir = entry->value;
        Strings names = {0};
        vec_each (goal, same_dir)
            vec_push(arena, &names, (*goal)->name);
        context_progress(make->context, "generating sources", done++, by_dir.entries.len);
        const char *failure = run_recipes(make, entry->key, &names);
        vec_each (goal, same_dir)
            map_put(arena, &make->attempts, (*goal)->path,
                    failure ? str_copy(arena, failure) : NULL);
    }
    context_progress(make->context, "", done, done);
}

const char *make_excuse(const Make *make, const char *path)
{
    const char *failure = map_get(&make->attempts, path);
    return failure ? str_format(make->context->arena, "make cannot generate it: %s", failure)
                   : "it does not exist, and make has no rule that makes it";
}
