/*
 * With -w and --trace, make says which folder it is in and which target each recipe is for:
 *
 *     make[1]: Entering directory '/build/src'
 *     Makefile:412: update target 'a.lo' due to: a.c
 *     /bin/sh ../libtool --mode=compile gcc -c -o a.lo a.c
 */
#include "project/make/trace.h"

#include "base/path.h"

/* One make, of those that are running one inside another. */
typedef struct {
    const char *dir;
    Goal *goal; /* whose recipe is being printed */
} MakeLevel;

typedef struct {
    Arena *arena;
    Plan *plan;
    VEC(MakeLevel) levels;
} TraceParser;

/* The quoted text after LEAD, if LINE is make's own message and has it. */
static const char *quoted_after(Arena *arena, const char *line, const char *lead)
{
    const char *colon = strstr(line, ": ");
    const char *start =
        colon && !memchr(line, '"', (size_t)(colon - line)) ? str_after(colon + 2, lead) : NULL;
    if (!start)
        return NULL;
    const char *end = strstr(start, "' d"); /* "due to", "does not exist" */
    if (!end)
        end = strrchr(start, '\'');
    return end ? str_slice(arena, start, (size_t)(end - start)) : NULL;
}

static void begin_goal(const TraceParser *parser, const char *name, const char *line)
{
    Arena *arena = parser->arena;
    MakeLevel *level = vec_last(&parser->levels);
    level->goal = arena_new(arena, Goal);
    *level->goal = (Goal){.dir = level->dir,
                          .name = name,
                          .path = path_normalize(arena, path_join(arena, level->dir, name)),
                          .reason = line,
                          .step = ++parser->plan->step_count};
}

static bool read_message(TraceParser *parser, const char *line)
{
    Arena *arena = parser->arena;
    const char *text;
    if ((text = quoted_after(arena, line, "Entering directory '")))
        vec_push(arena, &parser->levels, (MakeLevel){text, NULL});
    else if (quoted_after(arena, line, "Leaving directory '"))
        parser->levels.len -= parser->levels.len > 1;
    else if ((text = quoted_after(arena, line, "update target '")) ||
             (text = quoted_after(arena, line, "target '")))
        begin_goal(parser, text, line);
    else
        return false;
    return true;
}

static void read_recipe_line(const TraceParser *parser, const char *line)
{
    Goal *goal = vec_last(&parser->levels)->goal;
    if (!goal)
        return;
    goal->is_recursive |= strstr(line, KEEP_MAKEFILES) != NULL;
    if (str_eq(line, NO_RULE_RECIPE))
        vec_push(parser->arena, &parser->plan->without_rule, goal);
    else
        plan_add_recipe_line(parser->arena, parser->plan, goal, line);
}

Plan *plan_of_trace(Arena *arena, const char *top, const char *output)
{
    TraceParser parser = {arena, arena_new(arena, Plan), {0}};
    vec_push(arena, &parser.levels, (MakeLevel){top, NULL});
    for (const char *start = output; *start;) {
        const char *end = strchrnul(start, '\n');
        while (*end && end > start && end[-1] == '\\')
            end = strchrnul(end + 1, '\n');
        const char *line = str_slice(arena, start, (size_t)(end - start));
        if (!read_message(&parser, line))
            read_recipe_line(&parser, line);
        start = *end ? end + 1 : end;
    }
    return parser.plan;
}
