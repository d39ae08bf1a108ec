/*
 * CMakeFiles/Makefile2 orders the targets, and runs make on the build.make of each. Those take
 * their flags from flags.make, and their links from link.txt and dlink.txt. They use nothing of
 * make but plain variables, includes, and rules with one target and one prerequisite to a line.
 */
#include "project/cmake/makefiles.h"

#include "base/file.h"
#include "base/path.h"
#include "base/shell.h"
#include "command/tool.h"
#include "project/recipe.h"

typedef struct {
    Arena *arena;
    RuleGraph *graph;
    Map files_read;
    Error *error;
} CMakeReader;

/* What one run of make knows. */
typedef struct {
    const char *dir; /* of its makefile */
    Map variables;
    Rule *rule;      /* whose recipe may follow */
    bool has_recipe; /* already, from the makefile of another target that needs it too */
} CMakefile;

static const char *expand(Arena *arena, const CMakefile *file, const char *text)
{
    Buffer result = {0};
    for (const char *dollar, *close; (dollar = strchr(text, '$'));) {
        buffer_add(arena, &result, text, (size_t)(dollar - text));
        if (dollar[1] == '(' && (close = strchr(dollar, ')'))) {
            const MapEntry *entry =
                map_find(&file->variables, dollar + 2, (size_t)(close - dollar - 2));
            buffer_add_text(arena, &result,
                            entry                           ? entry->value
                            : str_starts(dollar, "$(MAKE)") ? "make"
                                                            : "");
            text = close + 1;
        } else {
            buffer_add_text(arena, &result, "$");
            text = dollar + 1 + (dollar[1] == '$');
        }
    }
    buffer_add_text(arena, &result, text);
    return buffer_text(arena, &result);
}

static const char *path_of(const CMakeReader *reader, const CMakefile *file, const char *written)
{
    Arena *arena = reader->arena;
    const char *name = expand(arena, file, str_trim(arena, written));
    name = str_replace(arena, str_replace(arena, name, "\\ ", " "), "\\#", "#");
    return rules_path(arena, reader->graph, name);
}

static Strings lines_of(const CMakeReader *reader, const char *path)
{
    const char *text = file_read_text(reader->arena, path, reader->error);
    if (text && !*text)
        error_set(reader->error, "it is empty");
    if (!text || !*text)
        error_set(reader->error, "%s: %s", path, reader->error->text);
    return str_split(reader->arena, text ? text : "", "\n");
}

static bool read_makefile(CMakeReader *reader, CMakefile *file, const char *path);

/* $(MAKE) -f MAKEFILE GOAL */
static bool add_sub_make(CMakeReader *reader, Rule *rule, const char *line)
{
    Arena *arena = reader->arena;
    const Strings words = shell_split(arena, line);
    if (words.len < 3)
        return true;
    const char *path = rules_path(arena, reader->graph, words.at[words.len - 2]);
    vec_push(arena, &rule->inputs, rules_path(arena, reader->graph, *vec_last(&words)));
    return !map_add(arena, &reader->files_read, path) ||
           read_makefile(reader, &(CMakefile){.dir = path_dir(arena, path)}, path);
}

/* [cd DIR &&] cmake -E cmake_link_script SCRIPT --verbose= */
static bool add_link_script(CMakeReader *reader, Rule *rule, const char *line)
{
    Arena *arena = reader->arena;
    const RecipeCommands commands = recipe_commands(arena, line);
    const RecipeCommand *last = commands.len ? vec_last(&commands) : NULL;
    if (!last || last->len < 4)
        return true;
    const char *dir = commands.len > 1 ? vec_last(&commands.at[0])->text : reader->graph->dir;
    const Strings lines = lines_of(reader, path_join(arena, dir, last->at[3].text));
    vec_each (command, &lines)
        vec_push(arena, &rule->commands,
                 str_format(arena, "cd %s && %s", shell_quote(arena, dir), *command));
    return lines.len > 0;
}

static bool add_recipe_line(CMakeReader *reader, const CMakefile *file, const char *written)
{
    static const char bookkeeping[] =
        "*-E?cmake_echo_color* *-E?cmake_progress_* *-E?cmake_depends* "
        "*/cmake_clean*.cmake *--check-build-system*";
    if (!file->rule || file->has_recipe || name_matches(written, bookkeeping))
        return true;
    const char *line = expand(reader->arena, file, written + strspn(written, "\t@"));
    if (str_starts(written, "\t$(MAKE) ") && name_matches(written, "*/build.make* */Makefile2?*"))
        return add_sub_make(reader, file->rule, line);
    if (strstr(line, " -E cmake_link_script "))
        return add_link_script(reader, file->rule, line);
    vec_push(reader->arena, &file->rule->commands, line);
    return true;
}

static void add_rule_line(CMakeReader *reader, CMakefile *file, const char *line, const char *colon)
{
    Arena *arena = reader->arena;
    const char *target = path_of(reader, file, str_slice(arena, line, (size_t)(colon - line)));
    Rule *rule = file->rule = map_obtain(arena, &reader->graph->rule_of, target, Rule);
    file->has_recipe = rule->commands.len > 0;
    if (!rule->outputs.len) {
        vec_push(arena, &rule->outputs, target);
        if (file_kind(target) == FILE_OBJECT) /* that goal makes the target's generated files */
            vec_push(arena, &rule->order_only, path_join(arena, file->dir, "depend"));
    }
    if (!colon[1])
        return;
    const char *input = path_of(reader, file, colon + 1);
    if (!str_ends(target, "/all") || !str_ends(input, ".dir/all")) {
        /* A target's name may be that of its program too. */
        vec_push(arena, str_ends(input, ".dir/rule") ? &rule->order_only : &rule->inputs, input);
        return;
    }
    /* All of another target comes before any file of this one. */
    const char *depend = path_join(arena, path_dir(arena, target), "depend");
    Rule *first = map_obtain(arena, &reader->graph->rule_of, depend, Rule);
    strings_add_once(arena, &first->outputs, depend);
    vec_push(arena, &first->order_only, input);
    vec_push(arena, &rule->order_only, input);
}

static bool read_line(CMakeReader *reader, CMakefile *file, const char *line)
{
    Arena *arena = reader->arena;
    const char *equals = strstr(line, " ="), *colon = strstr(line, ": ");
    if (*line == '\t')
        return add_recipe_line(reader, file, line);
    if (!colon && str_ends(line, ":"))
        colon = line + strlen(line) - 1;
    file->rule = NULL;
    if (str_starts(line, "include "))
        return !str_ends(line, "/flags.make") || !map_add(arena, &reader->files_read, line) ||
               read_makefile(reader, file, path_of(reader, file, line + strlen("include ")));
    if (equals && equals == strchr(line, ' '))
        map_put(arena, &file->variables, str_slice(arena, line, (size_t)(equals - line)),
                str_trim(arena, expand(arena, file, str_replace(arena, equals + 2, "\\#", "#"))));
    else if (colon && !strchr("#%$\"", *line) && !name_matches(line, ".[A-Z]*"))
        add_rule_line(reader, file, line, colon);
    return true;
}

static bool read_makefile(CMakeReader *reader, CMakefile *file, const char *path)
{
    const Strings lines = lines_of(reader, path);
    vec_each (line, &lines)
        if (!read_line(reader, file, *line))
            return false;
    return lines.len > 0;
}

/* The files of the list set(NAME ...) in CMakeFiles/Makefile.cmake, which has one to a line. */
static Strings listed_files(const CMakeReader *reader, const Strings *lines, const char *name)
{
    Arena *arena = reader->arena;
    Strings paths = {0};
    bool is_inside = false;
    vec_each (line, lines) {
        if (str_starts(*line, "set("))
            is_inside = str_eq(*line + strlen("set("), name);
        else if (is_inside && str_starts(*line, "  \""))
            vec_push(arena, &paths,
                     rules_path(arena, reader->graph, shell_split(arena, *line).at[0]));
    }
    return paths;
}

RuleGraph *cmake_read_makefiles(Arena *arena, const char *dir, Error *error)
{
    RuleGraph *graph = arena_new(arena, RuleGraph);
    *graph = (RuleGraph){dir, .goals = strings_of(arena, path_join(arena, dir, "all"))};
    CMakeReader reader = {arena, graph, .error = error};
    CMakefile top = {.dir = dir};
    const char *path = path_join(arena, dir, "CMakeFiles/Makefile2");
    map_add(arena, &reader.files_read, path);
    const Strings lines = lines_of(&reader, path_join(arena, dir, "CMakeFiles/Makefile.cmake"));
    if (!lines.len || !read_makefile(&reader, &top, path))
        return NULL;
    graph->configuration = (Rule){
        .outputs = listed_files(&reader, &lines, "CMAKE_MAKEFILE_OUTPUTS"),
        .inputs = listed_files(&reader, &lines, "CMAKE_MAKEFILE_DEPENDS"),
        .commands = strings_of(arena, expand(arena, &top, "$(CMAKE_COMMAND) $(CMAKE_BINARY_DIR)"))};
    return graph;
}
