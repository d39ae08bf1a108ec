#include "project/plan.h"

void plan_add_output(Arena *arena, Plan *plan, const char *path)
{
    size_t *step = map_obtain(arena, &plan->first_steps, path, size_t);
    if (!*step)
        *step = plan->step_count;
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
