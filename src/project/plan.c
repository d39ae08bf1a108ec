#include "project/plan.h"

#include "base/path.h"

void plan_add_output(Arena *arena, Plan *plan, const char *path)
{
    size_t *step = map_obtain(arena, &plan->first_steps, path, size_t);
    if (!*step)
        *step = plan->step_count;
}

static void add_alias(Arena *arena, Plan *plan, const char *alias, const char *path)
{
    if (!map_has(&plan->first_steps, path) || map_has(&plan->first_steps, alias))
        return;
    map_put(arena, &plan->first_steps, alias, map_get(&plan->first_steps, path));
    map_put(arena, &plan->symlinks, alias, str_copy(arena, path));
    if (map_has(&plan->compile_of, path))
        map_put(arena, &plan->compile_of, alias, map_get(&plan->compile_of, path));
    if (map_has(&plan->goals, path))
        map_put(arena, &plan->goals, alias, map_get(&plan->goals, path));
}

void plan_add_symlink(Arena *arena, Plan *plan, const char *path, const char *target)
{
    if (!path_is_dir(target)) {
        add_alias(arena, plan, path, target);
        return;
    }
    for (size_t i = 0, count = plan->first_steps.entries.len; i < count; i++) {
        const char *output = plan->first_steps.entries.at[i].key;
        const char *below = path_within(output, target);
        /* No alias gets an alias, or each symlink to the top would double the plan. */
        if (below && !map_has(&plan->symlinks, output))
            add_alias(arena, plan, path_join(arena, path, below), output);
    }
}

size_t plan_step_of(const Plan *plan, const char *path)
{
    const size_t *step = map_get(&plan->first_steps, path);
    return step ? *step : 0;
}

CommandLine link_command_line(Arena *arena, const Link *link)
{
    Strings argv = {0};
    vec_each (word, &link->launcher)
        vec_push(arena, &argv, word->text);
    vec_each (word, &link->command)
        vec_push(arena, &argv, word->text);
    return command_parse(arena, &argv, link->dir);
}

Strings link_shell_words(Arena *arena, const Link *link)
{
    Strings words = {0};
    vec_each (word, &link->launcher)
        vec_push(arena, &words, word->raw);
    vec_each (word, &link->command)
        vec_push(arena, &words, word->raw);
    return words;
}
