/*
 * Variables of a file and of a build statement are expanded as they are read. Those of a rule are
 * kept as written, and expanded for each statement that uses the rule once every file is read.
 */
#include "project/ninja/manifest.h"

#include "base/file.h"
#include "base/path.h"
#include "base/shell.h"

#define VARIABLE_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
#define NAME_LETTERS VARIABLE_LETTERS "."
#define ENDS_PATH " :|\n"
#define ENDS_VALUE "\n"

typedef struct NinjaScope {
    const struct NinjaScope *parent;
    Map variables;
    Map rules; /* from a name to the Map of its variables */
} NinjaScope;

/* A build statement. */
typedef struct {
    Rule *rule;
    const NinjaScope *scope;
    const Map *rule_variables; /* NULL for a phony one */
    Map variables;
    Strings in, out; /* the explicit ones, as written */
} NinjaEdge;

typedef struct {
    Arena *arena;
    RuleGraph *graph;
    VEC(NinjaEdge) edges;
    size_t expanded_size;
    unsigned depth;     /* of includes, or of variables that use variables */
    bool quotes_paths;  /* in $in and $out */
    const char *defect; /* why Ninja would stop, or NULL */
    Error *error;
} NinjaParser;

static char *expand(NinjaParser *parser, const NinjaEdge *edge, const char **at, const char *ends);

static const char *file_variable(const NinjaScope *scope, const char *name)
{
    while (scope && !map_has(&scope->variables, name))
        scope = scope->parent;
    return scope ? map_get(&scope->variables, name) : "";
}

static const char *path_list(const NinjaParser *parser, const Strings *paths, const char *separator)
{
    Strings words = {0};
    vec_each (path, paths)
        vec_push(parser->arena, &words,
                 parser->quotes_paths ? shell_quote(parser->arena, *path) : *path);
    return strings_join(parser->arena, &words, separator);
}

static const char *variable(NinjaParser *parser, const NinjaEdge *edge, const char *name)
{
    if (edge->rule && str_among(name, "in in_newline out"))
        return path_list(parser, str_eq(name, "out") ? &edge->out : &edge->in,
                         str_eq(name, "in_newline") ? "\n" : " ");
    if (map_has(&edge->variables, name))
        return map_get(&edge->variables, name);
    const char *written = edge->rule_variables ? map_get(edge->rule_variables, name) : NULL;
    if (!written)
        return file_variable(edge->scope, name);
    if (++parser->depth > NINJA_DEEPEST_NESTING)
        parser->defect = "the variables of a rule refer to each other";
    const char *value = expand(parser, edge, &written, ENDS_VALUE);
    parser->depth--;
    return value;
}

static const char *skip_spaces(const char *at)
{
    while (*at == ' ' || str_starts(at, "$\n"))
        at += *at == ' ' ? 1 : 2;
    return at;
}

/* Moves AT to the first of ENDS that is not escaped, and returns where it was. */
static const char *skip_text(const char **at, const char *ends)
{
    const char *start = *at;
    while (!strchr(ends, **at))
        *at = str_starts(*at, "$\n") ? skip_spaces(*at) : *at + 1 + (**at == '$' && (*at)[1]);
    return start;
}

/* AT follows a "$". */
static const char *expand_escape(NinjaParser *parser, const NinjaEdge *edge, const char **at)
{
    const char *start = *at;
    if (*start == '\n') {
        *at = skip_spaces(start + 1);
        return "";
    }
    if (*start && strchr("$ :", *start))
        return str_slice(parser->arena, (*at)++, 1);
    const bool is_braced = *start == '{';
    const size_t length = strspn(start + is_braced, is_braced ? NAME_LETTERS : VARIABLE_LETTERS);
    if (!length || (is_braced && start[length + 1] != '}')) {
        parser->defect = "a $ that starts no variable must be written $$";
        return "";
    }
    *at += is_braced ? length + 2 : length;
    return variable(parser, edge, str_slice(parser->arena, start + is_braced, length));
}

static char *expand(NinjaParser *parser, const NinjaEdge *edge, const char **at, const char *ends)
{
    Buffer text = {0};
    while (!parser->defect && !strchr(ends, **at)) {
        if (**at == '$') {
            ++*at;
            buffer_add_text(parser->arena, &text, expand_escape(parser, edge, at));
        } else {
            const char *start = *at;
            while (**at != '$' && !strchr(ends, **at))
                ++*at;
            buffer_add(parser->arena, &text, start, (size_t)(*at - start));
        }
        if (parser->expanded_size + text.len > (size_t)NINJA_EXPANSION_LIMIT_MIB << 20)
            parser->defect = "its variables expand past the limit";
    }
    parser->expanded_size += text.len + 1;
    return buffer_text(parser->arena, &text);
}

static const char *read_name(const NinjaParser *parser, const char **at)
{
    const char *name = str_slice(parser->arena, *at, strspn(*at, NAME_LETTERS));
    *at = skip_spaces(*at + strlen(name));
    return name;
}

static bool accept(const char **at, const char *token)
{
    const char *rest = str_after(*at, token);
    if (rest)
        *at = skip_spaces(rest);
    return rest != NULL;
}

/* Reads what follows NAME in `NAME = VALUE`. With no SCOPE, the value stays as it is written. */
static void read_value(NinjaParser *parser, const NinjaScope *scope, const char **at,
                       const char *name, Map *variables)
{
    if (!*name || !accept(at, "=")) {
        parser->defect = "this is no statement of Ninja's";
        return;
    }
    const char *start = scope ? NULL : skip_text(at, ENDS_VALUE);
    char *value = start ? str_slice(parser->arena, start, (size_t)(*at - start))
                        : expand(parser, &(NinjaEdge){.scope = scope}, at, ENDS_VALUE);
    map_put(parser->arena, variables, name, value);
}

/* The indented lines after the one that AT ends. */
static Map read_bindings(NinjaParser *parser, const NinjaScope *scope, const char **at)
{
    Map variables = {0};
    while (!parser->defect && **at == '\n') {
        const char *line = *at + 1, *text = line + strspn(line, " ");
        if (*text != '#' && (text == line || strchr("\n", *text)))
            break;
        *at = *text == '#' ? strchrnul(text, '\n') : text;
        if (*text != '#')
            read_value(parser, scope, at, read_name(parser, at), &variables);
    }
    return variables;
}

/* Adds the paths at AT to PATHS, and returns them as Ninja would name them. */
static Strings read_paths(NinjaParser *parser, const NinjaEdge *edge, const char **at,
                          Strings *paths)
{
    Strings names = {0};
    for (; !parser->defect && !strchr(ENDS_PATH, **at); *at = skip_spaces(*at)) {
        const char *name = expand(parser, edge, at, ENDS_PATH);
        vec_push(parser->arena, &names, path_normalize(parser->arena, name));
        vec_push(parser->arena, paths, rules_path(parser->arena, parser->graph, name));
    }
    return names;
}

static const Map *rule_named(NinjaParser *parser, const NinjaScope *scope, const char *name)
{
    while (scope && !map_has(&scope->rules, name))
        scope = scope->parent;
    if (!scope && !str_eq(name, "phony"))
        parser->defect = str_format(parser->arena, "there is no rule called '%s'", name);
    return scope ? map_get(&scope->rules, name) : NULL;
}

/* build OUT... [| OUT...]: RULE IN... [| IN...] [|| FIRST...] [|@ ALSO...] */
static void read_edge(NinjaParser *parser, const NinjaScope *scope, const char **at)
{
    Arena *arena = parser->arena;
    const char *line = skip_text(at, ENDS_VALUE);
    NinjaEdge edge = {.scope = scope, .variables = read_bindings(parser, scope, at)};
    Rule *rule = arena_new(arena, Rule);
    edge.out = read_paths(parser, &edge, &line, &rule->outputs);
    if (accept(&line, "|"))
        read_paths(parser, &edge, &line, &rule->outputs);
    if (!rule->outputs.len || !accept(&line, ":")) {
        parser->defect = parser->defect ? parser->defect : "a build statement is cut short";
        return;
    }
    const Map *rule_variables = rule_named(parser, scope, read_name(parser, &line));
    edge.in = read_paths(parser, &edge, &line, &rule->inputs);
    while (*line == '|') {
        const bool is_order_only = accept(&line, "||") || accept(&line, "|@");
        if (is_order_only || accept(&line, "|"))
            read_paths(parser, &edge, &line, is_order_only ? &rule->order_only : &rule->inputs);
    }
    edge.rule = rule;
    edge.rule_variables = rule_variables;
    vec_push(arena, &parser->edges, edge);
    vec_each (output, &rule->outputs)
        map_put(arena, &parser->graph->rule_of, *output, rule);
}

static bool read_text(NinjaParser *parser, NinjaScope *scope, const char *path, const char *text);

static bool read_included(NinjaParser *parser, NinjaScope *scope, const char **at, bool is_subninja)
{
    Arena *arena = parser->arena;
    const char *name = expand(parser, &(NinjaEdge){.scope = scope}, at, ENDS_PATH);
    const char *path = rules_path(arena, parser->graph, name);
    const char *text = file_read_text(arena, path, parser->error);
    if (!text)
        return fail(parser->error, "%s: %s", path, parser->error->text);
    if (++parser->depth > NINJA_DEEPEST_NESTING)
        return fail(parser->error, "%s includes itself", path);
    NinjaScope *inner = is_subninja ? arena_new(arena, NinjaScope) : scope;
    if (is_subninja)
        inner->parent = scope;
    const bool is_read = read_text(parser, inner, path, text);
    parser->depth--;
    return is_read;
}

/* False if an included file has set the error. */
static bool read_statement(NinjaParser *parser, NinjaScope *scope, const char **at)
{
    const char *word = read_name(parser, at);
    if (str_eq(word, "build")) {
        read_edge(parser, scope, at);
    } else if (str_among(word, "rule pool")) {
        const char *name = read_name(parser, at);
        const Map variables = read_bindings(parser, NULL, at);
        if (str_eq(word, "rule"))
            *map_obtain(parser->arena, &scope->rules, name, Map) = variables;
    } else if (str_eq(word, "default")) {
        read_paths(parser, &(NinjaEdge){.scope = scope}, at, &parser->graph->goals);
    } else if (str_among(word, "include subninja")) {
        return read_included(parser, scope, at, str_eq(word, "subninja"));
    } else {
        read_value(parser, scope, at, word, &scope->variables);
    }
    return true;
}

static bool read_text(NinjaParser *parser, NinjaScope *scope, const char *path, const char *text)
{
    for (const char *at = text; *(at += strspn(at, " \n"));) {
        const char *start = at;
        if (*at == '#')
            at = strchrnul(at, '\n');
        else if (!read_statement(parser, scope, &at))
            return false;
        if (parser->defect) {
            size_t line = 1;
            for (; text < start; text++)
                line += *text == '\n';
            return fail(parser->error, "%s:%zu: %s", path, line, parser->defect);
        }
    }
    return true;
}

static void expand_command(NinjaParser *parser, const NinjaEdge *edge)
{
    Rule *rule = edge->rule;
    parser->quotes_paths = false;
    const char *response_file = variable(parser, edge, "rspfile");
    parser->quotes_paths = true;
    vec_push(parser->arena, &rule->commands, variable(parser, edge, "command"));
    if (*response_file) {
        rule->response_file = rules_path(parser->arena, parser->graph, response_file);
        rule->response_text = variable(parser, edge, "rspfile_content");
    }
}

/* With no default statement, Ninja makes every output that is no input. */
static Strings roots(const NinjaParser *parser)
{
    Map inputs = {0};
    vec_each (edge, &parser->edges) {
        vec_each (input, &edge->rule->inputs)
            map_add(parser->arena, &inputs, *input);
        vec_each (input, &edge->rule->order_only)
            map_add(parser->arena, &inputs, *input);
    }
    Strings paths = {0};
    vec_each (entry, &parser->graph->rule_of.entries)
        if (!map_has(&inputs, entry->key))
            vec_push(parser->arena, &paths, entry->key);
    return paths;
}

RuleGraph *ninja_parse(Arena *arena, const char *dir, const char *text, Error *error)
{
    RuleGraph *graph = arena_new(arena, RuleGraph);
    graph->dir = dir;
    NinjaParser parser = {arena, graph, .error = error};
    const char *path = rules_path(arena, graph, "build.ninja");
    if (!read_text(&parser, arena_new(arena, NinjaScope), path, text))
        return NULL;
    vec_each (edge, &parser.edges)
        if (edge->rule_variables)
            expand_command(&parser, edge);
    if (parser.defect) {
        error_set(error, "%s: %s", path, parser.defect);
        return NULL;
    }
    if (!graph->goals.len)
        graph->goals = roots(&parser);
    Rule *generator = map_get(&graph->rule_of, path);
    if (generator) {
        graph->configuration = *generator;
        graph->configuration.outputs = strings_of(arena, path);
        generator->commands = generator->inputs = (Strings){0}; /* it is no step of the build */
    }
    return graph;
}

RuleGraph *ninja_read(Arena *arena, const char *dir, Error *error)
{
    const char *path = path_join(arena, dir, "build.ninja");
    const char *text = file_read_text(arena, path, error);
    if (!text)
        error_set(error, "%s: %s", path, error->text);
    return text ? ninja_parse(arena, dir, text, error) : NULL;
}
