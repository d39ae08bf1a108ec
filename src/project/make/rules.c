/*
 * Matches files with rules by heuristics, since make is not run. Variables are expanded
 * approximately: all assignments are concatenated, and anything that only make can compute becomes
 * a wildcard. Each rule is then ranked by how well its targets and inputs match the file.
 */
#include "project/make/rules.h"

#include "base/path.h"
#include "command/tool.h"

#include <fnmatch.h>

enum { MAX_EXPANSION_DEPTH = 8, MAX_EXPANSION_LENGTH = 1 << 16, MAX_INCLUDES = 64 };

static const char *after_reference(const char *at)
{
    unsigned depth = 0;
    do {
        depth += *at == '(' || *at == '{';
        depth -= depth && (*at == ')' || *at == '}');
    } while (*at && *++at && depth);
    return at;
}

static void expand_into(const MakefileSet *makefiles, Arena *arena, const char *text,
                        unsigned depth, Buffer *result)
{
    for (const char *at = text, *end; *at && result->len < MAX_EXPANSION_LENGTH; at = end) {
        end = *at == '$' ? after_reference(at + 1) : strchrnul(at, '$');
        const size_t length = (size_t)(end - at);
        const MapEntry *entry =
            *at == '$' && length > strlen("$()") && depth < MAX_EXPANSION_DEPTH
                ? map_find(&makefiles->assignments, at + 2, length - strlen("$()"))
                : NULL;
        if (!entry) {
            buffer_add(arena, result, *at == '$' ? "*" : at, *at == '$' ? 1 : length);
            continue;
        }
        const MakeStatementRefs *assignments = entry->value;
        vec_each (each, assignments) {
            const MakeStatement *assignment = *each;
            buffer_add_text(arena, result, each == assignments->at ? "" : " ");
            if (assignment->words.len)
                expand_into(makefiles, arena,
                            build_file_slice(assignment->file,
                                             (Extent){assignment->words.at[0].extent.start,
                                                      assignment->extent.end}),
                            depth + 1, result);
        }
    }
}

const char *make_expand(const MakefileSet *makefiles, Arena *arena, const char *text)
{
    Buffer result = {0};
    expand_into(makefiles, arena, text, 0, &result);
    return buffer_text(arena, &result);
}

static void add_file(Project *project, MakefileSet *makefiles, Map *seen, const char *path)
{
    Arena *arena = project->context->arena;
    const char *template = str_format(arena, "%s.in", path);
    /* If it exists, configure generates PATH from it. */
    BuildFile *file = build_file_read(project, template);
    file = *file->text ? file : build_file_read(project, path);
    if (*file->path == '/' || str_starts(file->path, "../") || seen->entries.len == MAX_INCLUDES ||
        !map_add(arena, seen, file->path))
        return;
    vec_each (statement, make_statements(file)) {
        vec_push(arena, &makefiles->statements, statement);
        if (statement->kind == MAKE_ASSIGNMENT) {
            MakeStatementRefs *same = map_obtain(arena, &makefiles->assignments,
                                                 make_variable_of(statement), MakeStatementRefs);
            vec_push(arena, same, statement);
        }
        for (size_t i = 0; statement->kind == MAKE_INCLUDE && i < statement->words.len; i++)
            add_file(project, makefiles, seen,
                     path_join(arena, makefiles->dir,
                               make_expand(makefiles, arena, statement->words.at[i].text)));
    }
}

static const MakefileSet *makefiles_in(Project *project, const char *dir)
{
    static const char *const names[] = {"GNUmakefile", "makefile", "Makefile"};
    Arena *arena = project->context->arena;
    Map *sets = project->cache = project->cache ? project->cache : arena_new(arena, Map);
    MakefileSet *makefiles = map_obtain(arena, sets, dir, MakefileSet);
    const bool is_read = makefiles->dir != NULL;
    makefiles->dir = dir;
    for (size_t i = 0; !is_read && i < COUNT_OF(names) && !makefiles->statements.len; i++)
        add_file(project, makefiles, &(Map){0}, path_join(arena, dir, names[i]));
    return makefiles;
}

typedef VEC(const MakefileSet *) MakefileSets;

/* Returns the makefiles of DIR and of its ancestors in the tree, nearest first. */
static MakefileSets makefiles_above(Project *project, const char *dir)
{
    Arena *arena = project->context->arena;
    MakefileSets sets = {0};
    for (dir = path_normalize(arena, dir); *dir != '/'; dir = path_dir(arena, dir)) {
        vec_push(arena, &sets, makefiles_in(project, dir));
        if (str_eq(dir, "."))
            break;
    }
    return sets;
}

/* Returns the assignments of the variables that TEXT refers to, directly or indirectly. */
static MakeStatementRefs referenced_assignments(const MakefileSet *makefiles, Arena *arena,
                                                const char *text)
{
    MakeStatementRefs found = {0};
    Strings names = make_references(arena, text);
    Map seen = {0};
    for (size_t i = 0; i < names.len; i++) {
        const MakeStatementRefs *assignments = map_get(&makefiles->assignments, names.at[i]);
        if (!assignments || !map_add(arena, &seen, names.at[i]))
            continue;
        vec_each (each, assignments) {
            const Strings more =
                make_references(arena, build_file_slice((*each)->file, (*each)->extent));
            strings_append(arena, &names, &more);
            vec_push(arena, &found, *each);
        }
    }
    return found;
}

bool make_is_source_or_object(const char *word)
{
    const FileKind kind = file_kind(word);
    return (kind == FILE_SOURCE || kind == FILE_OBJECT) && *word != '-' &&
           !strpbrk(path_base(word), "%*$=");
}

/* The variables that make's built-in rules use. */
#define BUILT_IN_VARIABLES "$(CFLAGS) $(CXXFLAGS) $(LDFLAGS) $(LDLIBS)"

static bool makes_a_file(const MakefileSet *makefiles, const MakeStatement *recipe)
{
    const char *text = build_file_slice(recipe->file, recipe->extent);
    return !name_matches(recipe->words.at[0].text, "*printf *echo *mkdir") &&
           (name_matches(text, "*[[:blank:]]-o* *[[:blank:]]-c* *[[:blank:]]-dc* *(AR)* *{AR}*") ||
            tool_named(recipe->words.at[0].text + (*text == '@')) != TOOL_UNKNOWN ||
            strstr(make_expand(makefiles, recipe->file->arena, text), " -o"));
}

static MakeRule rule_at(const MakefileSet *makefiles, size_t index)
{
    const MakeStatement *head = makefiles->statements.at[index];
    Arena *arena = head->file->arena;
    MakeRule rule = {makefiles, .head = head};
    while (++index < makefiles->statements.len && !rule.recipe) {
        const MakeStatement *next = makefiles->statements.at[index];
        if (next->kind != MAKE_RECIPE && next->kind != MAKE_CONDITIONAL)
            break;
        rule.recipe = next->kind == MAKE_RECIPE && makes_a_file(makefiles, next) ? next : NULL;
    }
    const char *prerequisites = build_file_slice(
        head->file, (Extent){vec_last(&head->names)->extent.end, head->extent.end});
    const char *recipe =
        rule.recipe ? build_file_slice(head->file, rule.recipe->extent) : BUILT_IN_VARIABLES;
    rule.inputs =
        referenced_assignments(makefiles, arena, str_format(arena, "%s %s", prerequisites, recipe));
    vec_push(arena, &rule.inputs, head);
    if (rule.recipe)
        vec_push(arena, &rule.inputs, rule.recipe);
    return rule;
}

/*
 * Returns 3 if WORDS contain NAME itself, 2 if they contain a pattern that matches it, 1 if they
 * contain a word that could expand to anything, and otherwise 0.
 */
static int match_quality(const MakefileSet *makefiles, Arena *arena, const BuildWords *words,
                         const char *name)
{
    int best = 0;
    vec_each (word, words) {
        const Strings patterns = str_split(
            arena, str_replace(arena, make_expand(makefiles, arena, word->text), "%", "*"),
            " \t\r\n\\");
        vec_each (each, &patterns) {
            const char *pattern = path_base(*each);
            const int quality = str_eq(pattern, name)            ? 3
                                : fnmatch(pattern, name, 0) != 0 ? 0
                                : pattern[strspn(pattern, "*")]  ? 2
                                                                 : 1;
            best = quality > best ? quality : best;
        }
    }
    return best;
}

static bool has_input_with_stem(const MakeRule *rule, const char *stem)
{
    vec_each (statement, &rule->inputs)
        vec_each (word, &(*statement)->words)
            if (make_is_source_or_object(word->text) &&
                str_eq(path_stem((*statement)->file->arena, word->text), stem))
                return true;
    return false;
}

static bool may_link(const MakefileSet *makefiles, const MakeStatement *head)
{
    return head->kind == MAKE_RULE && *head->names.at[0].text != '.' &&
           match_quality(makefiles, head->file->arena, &head->names, "any.o") < 2 &&
           file_kind(head->names.at[0].text) != FILE_OBJECT;
}

static MakefileSets makefiles_for(Project *project, const char *user, const char *output)
{
    Arena *arena = project->context->arena;
    MakefileSets sets = {0};
    const char *const paths[] = {output, user};
    array_each (path, paths) {
        const MakefileSets above =
            *path ? makefiles_above(project, path_dir(arena, *path)) : (MakefileSets){0};
        vec_each (makefiles, &above)
            vec_push(arena, &sets, *makefiles);
    }
    /* The output often goes to a directory such as bin, beside the src that has the makefile. */
    if (!user || file_kind(user) != FILE_SOURCE)
        vec_push(arena, &sets, makefiles_in(project, "src"));
    return sets;
}

/* Returns a rule that has OUTPUT as a prerequisite. make then links OUTPUT by a built-in rule. */
static MakeRule rule_with_prerequisite(Arena *arena, const MakefileSets *sets, const char *output)
{
    vec_each (makefiles, sets)
        vec_each (statement, &(*makefiles)->statements)
            if (may_link(*makefiles, *statement) &&
                match_quality(*makefiles, arena, &(*statement)->words, path_base(output)) == 3)
                return (MakeRule){
                    *makefiles, *statement,
                    .inputs = referenced_assignments(*makefiles, arena, BUILT_IN_VARIABLES)};
    return (MakeRule){0};
}

MakeRule make_link_rule(Project *project, const char *user, const char *output)
{
    Arena *arena = project->context->arena;
    const MakefileSets sets = makefiles_for(project, user, output);
    MakeRule best = {0};
    int best_rank = 0;
    vec_each (makefiles, &sets) {
        for (size_t i = 0; i < (*makefiles)->statements.len; i++) {
            if (!may_link(*makefiles, (*makefiles)->statements.at[i]))
                continue;
            const MakeRule rule = rule_at(*makefiles, i);
            const int quality =
                output ? match_quality(*makefiles, arena, &rule.head->names, path_base(output)) : 0;
            const bool has_user = user && has_input_with_stem(&rule, path_stem(arena, user));
            const int rank = 4 * has_user + quality;
            if (rank > best_rank && (rule.recipe || (quality == 3 && rule.head->words.len))) {
                best = rule;
                best_rank = rank;
            }
        }
    }
    const bool may_be_built_in = output && user && !*path_extension(output) &&
                                 str_eq(path_stem(arena, user), path_base(output));
    return best.head || !may_be_built_in ? best : rule_with_prerequisite(arena, &sets, output);
}

MakeRule make_compile_rule(Project *project, const char *path)
{
    Arena *arena = project->context->arena;
    const MakefileSets sets = makefiles_for(project, path, NULL);
    const bool is_source = file_kind(path) == FILE_SOURCE;
    const char *suffix_rule = str_format(arena, "%s.o", path_extension(path));
    MakeRule best = {0};
    int best_quality = 1;
    vec_each (makefiles, &sets) {
        for (size_t i = 0; i < (*makefiles)->statements.len; i++) {
            const MakeStatement *head = (*makefiles)->statements.at[i];
            const int quality =
                head->kind != MAKE_RULE ? 0
                : str_eq(head->names.at[0].text, suffix_rule)
                    ? 2
                    : match_quality(*makefiles, arena, is_source ? &head->words : &head->names,
                                    path_base(path));
            if (quality > best_quality && rule_at(*makefiles, i).recipe) {
                best = rule_at(*makefiles, i);
                best_quality = quality;
            }
        }
    }
    return best;
}
