#include "project/rules/planner.h"

#include "base/file.h"
#include "base/path.h"
#include "base/shell.h"

/* The goals that the user named, or else the default ones. */
static bool choose_goals(const Project *project, RuleGraph *graph, Error *error)
{
    Arena *arena = project->context->arena;
    Strings goals = {0};
    vec_each (name, &project->build_args) {
        if (**name == '-' || strchr(*name, '='))
            return fail(error, "%s is no target; %s is configured already, and takes only targets",
                        *name, project->build_dir);
        vec_push(arena, &goals, rules_path(arena, graph, *name));
        if (!map_has(&graph->rule_of, *vec_last(&goals)))
            return fail(error, "%s has no target called %s", project->build_dir, *name);
    }
    if (goals.len)
        graph->goals = goals;
    return true;
}

static bool takes_any(const Rule *rule, const Map *paths)
{
    vec_each (input, &rule->inputs)
        if (map_has(paths, *input))
            return true;
    return false;
}

/* What the mirror must not inherit: linked files, and generated ones that are out of date. */
static Map files_to_remake(Arena *arena, const RuleGraph *graph)
{
    const Rules rules = rules_in_order(arena, graph, &graph->goals);
    Map stale = {0}, remade = {0};
    vec_each (rule, &rules) {
        const bool has_commands = (*rule)->commands.len > 0;
        const bool is_stale =
            takes_any(*rule, &stale) || (has_commands && rule_changed_file(*rule));
        vec_each (output, &(*rule)->outputs) {
            if (is_stale)
                map_add(arena, &stale, *output);
            if (has_commands && (is_stale || rule_takes_objects(*rule)))
                map_add(arena, &remade, *output);
        }
    }
    return remade;
}

/* A cache of compilations cannot be written to from the sandbox. */
static Process shell_in_build_dir(const PlannedBuild *build, const char *title, const char *line)
{
    Arena *arena = build->context->arena;
    const char *dir = mirror_path(build->mirror, build->project->build_dir);
    Process process = build_shell(build, arena, title, dir, line);
    process.environment = strings_of(arena, "CCACHE_DISABLE=1", "MAKEFLAGS", "MAKELEVEL");
    return process;
}

static bool regenerate(PlannedBuild *build, const Generator *generator, RuleGraph **graph,
                       Error *error)
{
    Arena *arena = build->context->arena;
    const char *line = strings_join(arena, &(*graph)->configuration.commands, " && ");
    const Process process = shell_in_build_dir(build, "the generator", line);
    if (!build_regenerate(build, &process))
        return true;
    *graph = generator->read(arena, process.dir, error);
    return *graph && choose_goals(build->project, *graph, error);
}

static Strings redirected(const PlannedBuild *build, const Strings *texts)
{
    Arena *arena = build->context->arena;
    Strings result = {0};
    vec_reserve(arena, &result, texts->len);
    vec_each (text, texts)
        vec_push(arena, &result, mirror_redirect(build->mirror, arena, *text));
    return result;
}

/* The rules that are planned, with the mirror's paths. */
static RuleGraph *move_to_mirror(PlannedBuild *build, const RuleGraph *graph)
{
    Arena *arena = build->context->arena;
    const Rules rules = rules_in_order(arena, graph, &graph->goals);
    vec_each (rule, &rules)
        if ((*rule)->commands.len)
            mirror_make_room(build->mirror, (*rule)->outputs.at[0]);
    RuleGraph *moved = arena_new(arena, RuleGraph);
    moved->dir = mirror_path(build->mirror, build->project->build_dir);
    moved->goals = redirected(build, &graph->goals);
    vec_each (each, &rules) {
        const Rule *rule = *each;
        Rule *copy = arena_new(arena, Rule);
        *copy = (Rule){redirected(build, &rule->outputs),
                       redirected(build, &rule->inputs),
                       redirected(build, &rule->order_only),
                       redirected(build, &rule->commands),
                       NULL,
                       NULL};
        vec_each (output, &copy->outputs)
            map_put(arena, &moved->rule_of, *output, copy);
        const char *file =
            rule->response_file ? mirror_redirect(build->mirror, arena, rule->response_file) : NULL;
        if (file && mirror_make_room(build->mirror, file))
            mirror_replace(build->mirror, mirror_original(build->mirror, file),
                           rule->response_text);
    }
    return moved;
}

static Goal *goal_for(const PlannedBuild *build, const char *path)
{
    Goal *goal = arena_new(build->context->arena, Goal);
    *goal = (Goal){.dir = build->rules->dir,
                   .name = path,
                   .path = path,
                   .reason = "",
                   .step = build->plan->step_count};
    return goal;
}

static void add_missing_inputs(PlannedBuild *build, const Rule *rule, Map *seen)
{
    Arena *arena = build->context->arena;
    vec_each (input, &rule->inputs)
        if (!map_has(&build->rules->rule_of, *input) && map_add(arena, seen, *input) &&
            path_modified(*input) < 0)
            vec_push(arena, &build->plan->without_rule, goal_for(build, *input));
}

static void add_rule(PlannedBuild *build, const Rule *rule)
{
    Arena *arena = build->context->arena;
    Plan *plan = build->plan;
    Goal *first = goal_for(build, rule->outputs.at[0]);
    first->reason = strings_join(arena, &rule->inputs, " ");
    vec_each (line, &rule->commands)
        plan_add_recipe_line(arena, plan, first, *line);
    vec_each (output, &rule->outputs) {
        if (plan_step_of(plan, *output) || !first->recipe.len)
            continue;
        Goal *goal = arena_new(arena, Goal);
        *goal = *first;
        goal->name = goal->path = *output;
        map_put(arena, &plan->goals, *output, goal);
        plan_add_output(arena, plan, *output);
    }
}

/* A custom target may write headers and sources without declaring them. */
static void add_preparation(PlannedBuild *build, RuleGraph *graph, const Rules *rules)
{
    Arena *arena = build->context->arena;
    Rule *preparation = arena_new(arena, Rule);
    const char *path = path_join(arena, graph->dir, "cuda-probe-preparation");
    preparation->outputs = strings_of(arena, path);
    Map seen = {0};
    vec_each (rule, rules)
        if (map_has(&build->plan->compile_of, (*rule)->outputs.at[0]))
            vec_each (earlier, &(*rule)->order_only)
                if (map_add(arena, &seen, *earlier))
                    vec_push(arena, &preparation->order_only, *earlier);
    map_put(arena, &graph->rule_of, path, preparation);
    Goal *goal = goal_for(build, path);
    buffer_text(arena, &goal->recipe);
    build->plan->preparation = goal;
}

static void add_rules(PlannedBuild *build, RuleGraph *graph)
{
    const Rules rules = rules_in_order(build->context->arena, graph, &graph->goals);
    Map seen = {0};
    build->rules = graph;
    vec_each (rule, &rules) {
        if (!(*rule)->commands.len)
            continue;
        build->plan->step_count++;
        add_missing_inputs(build, *rule, &seen);
        add_rule(build, *rule);
    }
    add_preparation(build, graph, &rules);
}

static int64_t last_generated(Arena *arena, const RuleGraph *graph)
{
    int64_t newest = path_modified(path_join(arena, graph->dir, "build.ninja"));
    vec_each (output, &graph->configuration.outputs) {
        const int64_t time = path_modified(*output);
        newest = time > newest ? time : newest;
    }
    return newest;
}

bool rules_plan(PlannedBuild *build, const Generator *generator, Error *error)
{
    Arena *arena = build->context->arena;
    const Project *project = build->project;
    RuleGraph *graph = generator->read(arena, project->build_dir, error);
    if (!graph)
        return fail(error, "%s; to write it anew, run: %s", error->text, generator->update_command);
    const bool can_regenerate = graph->configuration.commands.len > 0;
    build->update_command = generator->update_command;
    build->changed_file = can_regenerate ? rule_changed_file(&graph->configuration) : NULL;
    /* A target that is unknown now may be known once the rules are up to date. */
    if (!choose_goals(project, graph, error) && !build->changed_file)
        return false;
    build->commands_changed = last_generated(arena, graph);
    const Map remade = files_to_remake(arena, graph);
    if (!build_mirror(build, generator->edit, &remade, error))
        return false;
    if (can_regenerate &&
        (build->changed_file || project->edits.len ||
         (generator->must_regenerate && generator->must_regenerate(build, graph))) &&
        !regenerate(build, generator, &graph, error))
        return false;
    if (!build->why_stale)
        add_rules(build, move_to_mirror(build, graph));
    return true;
}

Process rules_command(const PlannedBuild *build, const char *dir, const Strings *goals)
{
    (void)dir;
    Arena *arena = build->context->arena;
    const Rules rules = rules_needed_for(arena, build->rules, goals);
    Buffer script = {0};
    vec_each (rule, &rules)
        vec_each (line, &(*rule)->commands)
            buffer_add_text(arena, &script, str_format(arena, "(%s\n) || status=$?\n", *line));
    buffer_add_text(arena, &script, "exit ${status:-0}\n");
    /* It can be longer than an argument may be. If it cannot be written, the shell says so. */
    Error ignored;
    const char *path = path_join(arena, build->mirror->prefix, "cuda-probe-recipes");
    file_write(path, buffer_text(arena, &script), &ignored);
    return shell_in_build_dir(build, "the recipe", str_format(arena, "unset status; . %s", path));
}
