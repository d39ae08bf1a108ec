#include "project/rules/rules.h"

#include "base/path.h"
#include "command/tool.h"
#include "project/recipe.h"

/* A rule on the way down, and how many of its prerequisites have been seen to. */
typedef struct {
    const Rule *rule;
    Rules prerequisites;
    size_t next;
} RuleVisit;

typedef Rules Prerequisites(Arena *arena, const RuleGraph *graph, const Rule *rule);

const char *rules_path(Arena *arena, const RuleGraph *graph, const char *name)
{
    return path_normalize(arena, path_join(arena, graph->dir, name));
}

bool rule_takes_objects(const Rule *rule)
{
    vec_each (input, &rule->inputs)
        if (rule->commands.len && file_kind(*input) == FILE_OBJECT)
            return true;
    return false;
}

static void add_makers(Arena *arena, const RuleGraph *graph, const Strings *paths, Rules *rules)
{
    vec_each (path, paths)
        if (map_has(&graph->rule_of, *path))
            vec_push(arena, rules, map_get(&graph->rule_of, *path));
}

static Rules all_prerequisites(Arena *arena, const RuleGraph *graph, const Rule *rule)
{
    Rules rules = {0};
    add_makers(arena, graph, &rule->order_only, &rules);
    add_makers(arena, graph, &rule->inputs, &rules);
    return rules;
}

/* CMake only orders a command after the program of the tree that it runs. */
static Strings files_named_by(Arena *arena, const RuleGraph *graph, const char *line)
{
    const RecipeCommands commands = recipe_commands(arena, line);
    const char *dir = graph->dir;
    Strings paths = {0};
    vec_each (command, &commands) {
        vec_each (word, command) {
            const char *value = strchr(word->text, '=') ? strchr(word->text, '=') + 1 : word->text;
            vec_push(arena, &paths, path_normalize(arena, path_join(arena, dir, value)));
        }
        if (paths.len && str_eq(command->at[0].text, "cd"))
            dir = *vec_last(&paths);
    }
    return paths;
}

static bool is_made(const Rule *rule)
{
    vec_each (output, &rule->outputs)
        if (path_modified(*output) < 0)
            return false;
    return rule->commands.len > 0;
}

static Rules used_prerequisites(Arena *arena, const RuleGraph *graph, const Rule *rule)
{
    Rules earlier = {0}, rules = {0};
    if (is_made(rule))
        return rules;
    add_makers(arena, graph, &rule->order_only, &earlier);
    if (!rule->commands.len)
        add_makers(arena, graph, &rule->inputs, &earlier);
    vec_each (other, &earlier)
        if (!rule_takes_objects(*other) && file_kind((*other)->outputs.at[0]) < FILE_OBJECT)
            vec_push(arena, &rules, *other);
    if (rule->commands.len)
        add_makers(arena, graph, &rule->inputs, &rules);
    vec_each (line, &rule->commands) {
        const Strings named = files_named_by(arena, graph, *line);
        add_makers(arena, graph, &named, &rules);
    }
    return rules;
}

static Rules post_order(Arena *arena, const RuleGraph *graph, const Strings *goals,
                        Prerequisites *prerequisites)
{
    Rules order = {0};
    Map seen = {0};
    VEC(RuleVisit) stack = {0};
    vec_push(arena, &stack, (RuleVisit){0});
    add_makers(arena, graph, goals, &stack.at[0].prerequisites);
    while (stack.len) {
        RuleVisit *visit = vec_last(&stack);
        if (visit->next < visit->prerequisites.len) {
            const Rule *rule = visit->prerequisites.at[visit->next++];
            if (map_add(arena, &seen, rule->outputs.at[0]))
                vec_push(arena, &stack, (RuleVisit){rule, prerequisites(arena, graph, rule), 0});
        } else if (--stack.len) {
            vec_push(arena, &order, visit->rule);
        }
    }
    return order;
}

Rules rules_in_order(Arena *arena, const RuleGraph *graph, const Strings *goals)
{
    return post_order(arena, graph, goals, all_prerequisites);
}

Rules rules_needed_for(Arena *arena, const RuleGraph *graph, const Strings *goals)
{
    const Rules used = post_order(arena, graph, goals, used_prerequisites);
    Rules needed = {0};
    vec_each (rule, &used)
        if (!is_made(*rule))
            vec_push(arena, &needed, *rule);
    return needed;
}

const char *rule_changed_file(const Rule *rule)
{
    int64_t oldest = INT64_MAX;
    vec_each (output, &rule->outputs) {
        const int64_t time = path_modified(*output);
        if (time < 0)
            return *output;
        oldest = time < oldest ? time : oldest;
    }
    vec_each (input, &rule->inputs) {
        const int64_t time = path_modified(*input);
        if (time < 0 || time > oldest)
            return *input;
    }
    return NULL;
}
