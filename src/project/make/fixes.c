/*
 * Places fixes in hand-written makefiles. rules.c finds the rule that a fix belongs to. The fix
 * then goes into a variable that the rule uses if there is a suitable one, and otherwise into its
 * prerequisites or recipe.
 */
#include "project/make/fixes.h"

#include "base/file.h"
#include "base/path.h"
#include "command/tool.h"
#include "project/flag_edits.h"
#include "project/make/rules.h"

/* A fix that is being placed in one rule. */
typedef struct {
    Arena *arena;
    Project *project;
    Fix *fix;
    const char *user; /* the source, object or library that needs the fix, or NULL */
    MakeRule rule;
} MakePlacement;

FixTarget make_target_of(Project *project, const char *source)
{
    Arena *arena = project->context->arena;
    const char *stem = path_stem(arena, source);
    const MakeRule rule = make_link_rule(project, source, NULL);
    vec_each (statement, &rule.inputs)
        vec_each (word, &(*statement)->words)
            if (make_is_source_or_object(word->text) && str_eq(path_stem(arena, word->text), stem))
                return build_file_target((*statement)->file, word->extent.start);
    return (FixTarget){0};
}

static void add_word(const MakePlacement *p, const MakeStatement *statement, const BuildWord *after,
                     const char *text)
{
    const bool is_first = !p->fix->edits.len;
    make_add_word(p->fix, statement, after, text);
    const char *list = statement->kind == MAKE_ASSIGNMENT
                           ? make_variable_of(statement)
                           : str_format(p->arena, "the %s of %s",
                                        statement->kind == MAKE_RULE ? "prerequisites" : "recipe",
                                        p->rule.head->names.at[0].text);
    if (is_first)
        p->fix->text =
            str_format(p->arena, "add %s to %s in %s", text, list, fix_place(p->arena, p->fix));
}

/* Whether DIR has a source with the same stem as WORD. */
static bool is_built_from(const MakePlacement *p, const char *word, const char *dir)
{
    Arena *arena = p->arena;
    const Strings same_name = file_glob_under(arena, path_join(arena, p->project->source_dir, dir),
                                              str_format(arena, "%s.*", path_stem(arena, word)));
    vec_each (path, &same_name)
        if (file_kind(*path) == FILE_SOURCE)
            return true;
    return false;
}

/* Ranks WORD as the word after which to insert SOURCE. Returns -1 if it is unsuitable. */
static int rank_as_neighbour(const MakePlacement *p, const MakeStatement *statement,
                             const char *word, const char *source)
{
    enum { UNCONDITIONAL = 1, SAME_FOLDER = 2, IS_USER = 4 };
    const bool is_of_other_language =
        file_kind(word) == FILE_SOURCE && !str_eq(path_extension(word), path_extension(source));
    if (!make_is_source_or_object(word) ||
        (is_of_other_language && statement->kind == MAKE_ASSIGNMENT))
        return -1;
    return IS_USER * (p->user && str_eq(path_stem(p->arena, word), path_stem(p->arena, p->user))) +
           SAME_FOLDER * is_built_from(p, word, path_dir(p->arena, source)) +
           UNCONDITIONAL * !statement->depth;
}

/* Returns SOURCE or its object, spelled in the same way as NEIGHBOUR. */
static const char *spelled_like(const MakePlacement *p, const char *neighbour, const char *source)
{
    Arena *arena = p->arena;
    const bool is_beside = is_built_from(p, neighbour, path_dir(arena, source));
    const char *path =
        is_beside ? path_base(source) : path_relative(arena, source, p->rule.makefiles->dir);
    const char *stem = str_slice(arena, path, strlen(path) - strlen(path_extension(path)));
    return str_format(arena, "%.*s%s%s", is_beside ? (int)(path_base(neighbour) - neighbour) : 0,
                      neighbour, make_spelling(arena, &(Strings){&stem, 1, 0}),
                      path_extension(file_kind(neighbour) == FILE_OBJECT ? neighbour : source));
}

/*
 * Adds SOURCE after the best neighbour, in every statement that has that word. A makefile often
 * lists the objects twice: as prerequisites and in the recipe.
 */
static void add_source(const MakePlacement *p, const char *source)
{
    const char *neighbour = NULL;
    int best_rank = 0;
    vec_each (statement, &p->rule.inputs) {
        vec_each (word, &(*statement)->words) {
            const int rank = rank_as_neighbour(p, *statement, word->text, source);
            neighbour = rank >= best_rank ? word->text : neighbour;
            best_rank = rank >= best_rank ? rank : best_rank;
        }
    }
    const char *entry = neighbour ? spelled_like(p, neighbour, source) : NULL;
    vec_each (statement, &p->rule.inputs) {
        const BuildWord *after = NULL;
        bool has_entry = false;
        vec_each (word, &(*statement)->words) {
            after = str_compare(word->text, neighbour) == 0 ? word : after;
            has_entry |= str_compare(word->text, entry) == 0;
        }
        if (after && !has_entry)
            add_word(p, *statement, after, entry);
    }
}

static const char *expanded_recipe(const MakePlacement *p)
{
    const MakeStatement *recipe = p->rule.recipe;
    return make_expand(p->rule.makefiles, p->arena,
                       recipe ? build_file_slice(recipe->file, recipe->extent) : "");
}

/* Returns the last input in the first shell command of the recipe that has inputs, or NULL. */
static const BuildWord *last_input(const MakePlacement *p)
{
    const BuildWord *last = NULL;
    vec_each (word, &p->rule.recipe->words) {
        if (last && str_among(word->text, "&& || ; |"))
            break;
        if (make_is_source_or_object(word->text) || file_kind(word->text) == FILE_LIBRARY ||
            name_matches(word->text, "$[<^+] -l* $[({]*OBJ* $[({]*obj* $[({]*SRC* $[({]*SOURCES*"))
            last = word;
    }
    return last;
}

/*
 * Returns the last unconditional assignment to a variable that TEXT refers to and whose name
 * matches PATTERNS, or NULL.
 */
static const MakeStatement *assignment_for(const MakePlacement *p, const char *text,
                                           const char *patterns)
{
    const MakeStatement *found = NULL;
    const Strings names = make_references(p->arena, text);
    vec_each (name, &names) {
        const MakeStatementRefs *assignments = map_get(&p->rule.makefiles->assignments, *name);
        if (!assignments || !name_matches(*name, patterns) || name_matches(*name, "*DIR* *PATH*"))
            continue;
        vec_each (each, assignments)
            if (!(*each)->depth && !strstr(build_file_slice((*each)->file, (*each)->extent), "?="))
                found = *each;
    }
    return found;
}

/*
 * Adds TEXT to the link after its objects, in a variable for libraries or link flags if the recipe
 * has one.
 */
static void add_to_link(const MakePlacement *p, const char *text)
{
    const MakeStatement *recipe = p->rule.recipe, *head = p->rule.head;
    const BuildWord *input = recipe ? last_input(p) : NULL;
    const char *rest =
        !recipe ? "$(LDLIBS)"
        : input ? build_file_slice(recipe->file, (Extent){input->extent.end, recipe->extent.end})
                : build_file_slice(recipe->file, recipe->extent);
    const MakeStatement *assignment = assignment_for(p, rest, "*LIB* *lib* *LDFLAGS* *LFLAGS*");
    if (assignment) {
        add_word(p, assignment, NULL, text);
    } else if (recipe) {
        add_word(p, recipe, input, text);
    } else {
        const char *line = str_format(p->arena, "%s: LDLIBS += %s", head->names.at[0].text, text);
        edit_add_below(p->fix, head->file, head->extent, line);
        p->fix->text = str_format(p->arena, "add %s after %s", line, fix_place(p->arena, p->fix));
    }
}

static bool recipe_has(const MakePlacement *p, const char *word)
{
    const Strings words = str_split(p->arena, expanded_recipe(p), " \t\r\n\\");
    return strings_contain(&words, word);
}

/* Adds a library to the link. If the same makefile builds it, it also becomes a prerequisite. */
static void link_library(const MakePlacement *p)
{
    Arena *arena = p->arena;
    const char *path = project_relative(p->project, p->fix->path);
    const MakeRule producer =
        path && *path != '/' ? make_link_rule(p->project, NULL, path) : (MakeRule){0};
    Strings words = {0};
    vec_each (word, &p->fix->words)
        if (!str_starts(*word, "-L") || !recipe_has(p, *word))
            vec_push(arena, &words, *word);
    if (path && (!words.len || producer.head))
        words = strings_of(
            arena, *path == '/' ? path : path_relative(arena, path, p->rule.makefiles->dir));
    const char *text = make_spelling(arena, &words);
    const bool is_prerequisite = producer.makefiles == p->rule.makefiles;
    const MakeStatement *recipe = p->rule.recipe;
    if (is_prerequisite)
        add_word(p, p->rule.head, NULL, text);
    if (words.len &&
        (!is_prerequisite ||
         (recipe && !name_matches(build_file_slice(recipe->file, recipe->extent), "*$[+^]*"))))
        add_to_link(p, text);
}

/*
 * Returns the last of the rule's statements that has the word TEXT, and sets FOUND to the word.
 * Returns NULL if none has it.
 */
static const MakeStatement *find_word(const MakePlacement *p, const char *text,
                                      const BuildWord **found)
{
    for (size_t i = p->rule.inputs.len; text && i--;)
        vec_each (word, &p->rule.inputs.at[i]->words)
            if (str_eq(word->text, text) || str_eq(path_base(word->text), text))
                return *found = word, p->rule.inputs.at[i];
    return NULL;
}

/*
 * Moves a library after the file that needs it, if both are in one list. Otherwise the library is
 * repeated at the end of the recipe, since other links may use its list.
 */
static void move_library(const MakePlacement *p)
{
    const BuildWord *word = NULL, *other = NULL;
    const MakeStatement *list = find_word(p, p->fix->name, &word);
    const char *stem = path_stem(p->arena, p->fix->name);
    if (!list && str_starts(stem, "lib"))
        list = find_word(p, str_format(p->arena, "-l%s", stem + strlen("lib")), &word);
    if (!list)
        return;
    if (list == find_word(p, p->fix->value, &other) && other > word) {
        make_remove_word(p->fix, list, word);
        make_add_word(p->fix, list, other, word->text);
    } else if (p->rule.recipe) {
        add_word(p, p->rule.recipe, NULL, word->text);
    }
}

static void replace_word(const MakePlacement *p)
{
    const BuildWord *word = NULL;
    const MakeStatement *list = find_word(p, p->fix->name, &word);
    if (list && p->fix->words.len)
        edit_replace(p->fix, list->file, word->extent, make_spelling(p->arena, &p->fix->words));
    else if (list)
        make_remove_word(p->fix, list, word);
    if (list)
        p->fix->target.variable = *make_variable_of(list) ? make_variable_of(list) : NULL;
}

/*
 * Adds a compile flag. A variable of flags is preferred to the recipe, so that all files of the
 * same kind get the flag.
 */
static void compile_with(const MakePlacement *p)
{
    const MakeStatement *recipe = p->rule.recipe;
    const char *flag = make_spelling(p->arena, &p->fix->words);
    const bool is_nvcc = strcasestr(expanded_recipe(p), "nvcc") ||
                         strstr(build_file_slice(recipe->file, recipe->extent), "NVCC");
    if (is_nvcc && str_starts(flag, "-f"))
        flag = str_format(p->arena, "-Xcompiler=%s", flag);
    else if (!is_nvcc && str_starts(flag, "-rdc"))
        return;
    const MakeStatement *assignment =
        assignment_for(p, build_file_slice(recipe->file, recipe->extent),
                       is_nvcc ? "*NV*FLAGS *CU*FLAGS" : "CFLAGS CXXFLAGS FFLAGS FCFLAGS");
    add_word(p, assignment ? assignment : recipe, assignment ? NULL : recipe->words.at, flag);
}

static void change_flags(const MakePlacement *p)
{
    vec_each (statement, &p->rule.inputs)
        edit_flags(p->fix, (*statement)->file, (*statement)->extent);
}

static void place(const MakePlacement *p)
{
    if (fix_edits_flags(p->fix))
        change_flags(p);
    if (fix_ends_with_flag_edits(p->fix))
        return;
    switch (p->fix->kind) {
    case FIX_ADD_SOURCE:
        add_source(p, project_relative(p->project, p->fix->path));
        break;
    case FIX_LINK_LIBRARY:
        link_library(p);
        break;
    case FIX_MOVE_LIBRARY:
        move_library(p);
        break;
    case FIX_ADD_LINK_FLAG:
    case FIX_ADD_SEARCH_DIR:
    case FIX_ADD_RUN_PATH:
        add_to_link(p, make_spelling(p->arena, &p->fix->words));
        break;
    case FIX_COMPILE_WITH:
        compile_with(p);
        break;
    case FIX_REPLACE_INPUT:
        replace_word(p);
        break;
    default:
        break;
    }
}

/* Chooses the compile rule or link rule that FIX belongs to. */
static MakeRule rule_to_change(Project *project, const char *user, const char *output,
                               const Fix *fix)
{
    const char *compiled =
        fix->kind == FIX_COMPILE_WITH && fix->path ? project_relative(project, fix->path) : user;
    if (fix->kind == FIX_COMPILE_WITH || fix->kind == FIX_RAISE_STANDARD)
        return compiled ? make_compile_rule(project, compiled) : (MakeRule){0};
    if (fix->kind == FIX_REPLACE_INPUT && user && make_is_source_or_object(user) &&
        (!output || fix_edits_flags(fix)))
        return make_compile_rule(project, user);
    /* A source can be added to an archive, but a library cannot. */
    const char *library = user ? path_without_member(project->context->arena, user) : "";
    if (file_kind(library) == FILE_LIBRARY &&
        (fix->kind == FIX_ADD_SOURCE ||
         (fix->kind == FIX_LINK_LIBRARY && !str_ends(library, ".a"))))
        return make_link_rule(project, NULL, library);
    const MakeRule own =
        make_link_rule(project, make_is_source_or_object(library) ? user : NULL, output);
    const bool is_archive = own.head && str_ends(make_expand(own.makefiles, project->context->arena,
                                                             own.head->names.at[0].text),
                                                 ".a");
    return is_archive && fix->kind != FIX_ADD_SOURCE ? make_link_rule(project, NULL, output) : own;
}

void make_place_fix(Project *project, const char *user, const char *output, Fix *fix)
{
    const MakeRule rule = rule_to_change(project, user, output, fix);
    if (rule.head)
        place(&(MakePlacement){project->context->arena, project, fix, user, rule});
}
