/*
 * With -w and --trace, make says which folder it is in and which target each recipe is for:
 *
 *     make[1]: Entering directory '/build/src'
 *     Makefile:412: update target 'a.lo' due to: a.c
 *     /bin/sh ../libtool --mode=compile gcc -c -o a.lo a.c
 */
#include "project/make/trace.h"

#include "base/path.h"
#include "project/steps.h"

/* One make, of those that are running one inside another. */
typedef struct {
    const char *dir;
    Goal *goal; /* whose recipe is being printed */
} Level;

typedef struct {
    Arena *arena;
    Plan *plan;
    VEC(Level) levels;
} Parser;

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

static void begin_goal(const Parser *parser, const char *name, const char *line)
{
    Arena *arena = parser->arena;
    Level *level = vec_last(&parser->levels);
    level->goal = arena_new(arena, Goal);
    *level->goal =
        (Goal){level->dir, name, path_normalize(arena, path_join(arena, level->dir, name)),
               {0},        line, false};
}

static bool read_message(Parser *parser, const char *line)
{
    Arena *arena = parser->arena;
    const char *text;
    if ((text = quoted_after(arena, line, "Entering directory '")))
        vec_push(arena, &parser->levels, (Level){text, NULL});
    else if (quoted_after(arena, line, "Leaving directory '"))
        parser->levels.len -= parser->levels.len > 1;
    else if ((text = quoted_after(arena, line, "update target '")) ||
             (text = quoted_after(arena, line, "target '")))
        begin_goal(parser, text, line);
    else
        return false;
    return true;
}

static void read_symlink(const Parser *parser, const char *dir, const RecipeCommand *command)
{
    Arena *arena = parser->arena;
    const RecipeWord *name = vec_last(command), *target = name - 1;
    const char *path = path_normalize(arena, path_join(arena, dir, name->text));
    map_put(arena, &parser->plan->symlinks, path,
            path_normalize(arena, path_join(arena, path_dir(arena, path), target->text)));
}

/* True if the line compiles or links. */
static bool read_commands(const Parser *parser, const Goal *goal, const char *line)
{
    Arena *arena = parser->arena;
    const char *dir = goal->dir;
    bool builds = false;
    const RecipeCommands commands = recipe_commands(arena, line);
    vec_each (command, &commands) {
        const char *program = command->at[0].text;
        if (str_eq(program, "cd") && command->len == 2)
            dir = path_normalize(arena, path_join(arena, dir, command->at[1].text));
        else if (str_eq(program, "ln") && command->len > 2)
            read_symlink(parser, dir, command);
        else
            builds |= plan_add_step(arena, parser->plan, dir, goal->path, *command);
    }
    return builds;
}

static void read_recipe_line(const Parser *parser, const char *line)
{
    Goal *goal = vec_last(&parser->levels)->goal;
    if (!goal)
        return;
    goal->has_no_rule = str_eq(line, NO_RULE_RECIPE);
    const bool builds = !goal->has_no_rule && read_commands(parser, goal, line);
    if (builds && (map_has(&parser->plan->compile_of, goal->path) ||
                   map_has(&parser->plan->link_of, goal->path)))
        return;
    buffer_add_text(parser->arena, &goal->recipe, line);
    buffer_text(parser->arena, &goal->recipe);
    /* One folder has no rule for what another makes. */
    const Goal *known = map_get(&parser->plan->goals, goal->path);
    if (!known || known->has_no_rule)
        map_put(parser->arena, &parser->plan->goals, goal->path, goal);
}

Plan *plan_of_trace(Arena *arena, const char *top, const char *output)
{
    Parser parser = {arena, arena_new(arena, Plan), {0}};
    vec_push(arena, &parser.levels, (Level){top, NULL});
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
