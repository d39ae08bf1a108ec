#include "project/automake/edits.h"

#include "base/file.h"
#include "base/path.h"
#include "project/automake/automake.h"
#include "project/make/syntax.h"
#include "source/cuda_names.h"

enum { MOST_NEIGHBOURS_READ = 200 };

static bool opens_cuda_block(const MakeStatement *statement)
{
    const char *name = statement->words.len ? statement->words.at[0].text : "";
    return statement->kind == MAKE_CONDITIONAL && str_eq(statement->names.at[0].text, "if") &&
           statement->depth == 1 && names_cuda(name) &&
           !name_matches(name, "!* *_DSO *_STATIC *_NO_* NO_* *WITHOUT* *DISABLE*");
}

/* The conditional under which FILE builds sources for CUDA, or NULL. */
static const char *cuda_conditional_of(BuildFile *file)
{
    const MakeStatements *statements = make_statements(file);
    vec_each (statement, statements)
        if (opens_cuda_block(statement) && statement < vec_last(statements) &&
            strcasestr(make_variable_of(statement + 1), "sources"))
            return statement->words.at[0].text;
    return NULL;
}

/* The same, by the example of the folders around that of FILE. */
static const char *cuda_conditional_near(Project *project, const BuildFile *file)
{
    static const char *const patterns[] = {"Makefile.am", "../*/Makefile.am",
                                           "../../*/*/Makefile.am"};
    Arena *arena = file->arena;
    const char *dir = path_dir(arena, path_join(arena, project->source_dir, file->path));
    array_each (pattern, patterns) {
        const Strings paths = file_glob_under(arena, dir, *pattern);
        for (size_t i = 0; i < paths.len && i < MOST_NEIGHBOURS_READ; i++) {
            BuildFile *other = build_file_read(project, path_normalize(arena, paths.at[i]));
            if (*other->path != '/' && cuda_conditional_of(other))
                return cuda_conditional_of(other);
        }
    }
    return NULL;
}

static const MakeStatement *first_assignment(const MakeStatements *statements, const char *variable)
{
    vec_each (statement, statements)
        if (str_eq(make_variable_of(statement), variable))
            return statement;
    return NULL;
}

/* Whether STATEMENT gives the sources of the target that VARIABLE belongs to, or names it. */
static bool declares_target(const MakeStatement *statement, const char *variable)
{
    Arena *arena = statement->file->arena;
    const char *suffix = strrchr(variable, '_'), *own = make_variable_of(statement);
    const char *name = str_slice(arena, variable, suffix ? (size_t)(suffix - variable) : 0);
    vec_each (word, &statement->words)
        if (!statement->depth && name_matches(own, "*_PROGRAMS *LIBRARIES") &&
            str_eq(automake_name(arena, word->text), name))
            return true;
    return str_eq(own, str_format(arena, "%s_SOURCES", name));
}

/* A target's own variable takes the place of the one that all targets share. */
static void add_variable(Fix *fix, const MakeStatements *statements)
{
    const char *variable = fix->target.variable, *suffix = strrchr(variable, '_');
    for (size_t i = statements->len; i--;) {
        const MakeStatement *statement = &statements->at[i];
        const BuildFile *file = statement->file;
        if (!declares_target(statement, variable))
            continue;
        const char *shared = str_compare(suffix, "_LDADD") == 0 ? "LDADD" : "AM_LDFLAGS";
        const bool inherits =
            str_compare(suffix, "_LIBADD") != 0 && first_assignment(statements, shared);
        edit_add_below(fix, file, statement->extent,
                       str_format(file->arena, "%s = %s%s", variable,
                                  inherits ? str_format(file->arena, "$(%s) ", shared) : "",
                                  fix->target.entry));
        return;
    }
}

/* False if the tree has no conditional for CUDA. */
static bool add_for_cuda(Project *project, Fix *fix, const MakeStatement *assignment,
                         const MakeStatement *last)
{
    const BuildFile *file = assignment->file;
    const char *line = str_format(file->arena, "%s += %s", fix->target.variable, fix->target.entry);
    for (const MakeStatement *later = assignment; later <= last; later++) {
        if (opens_cuda_block(later)) {
            edit_add_below(fix, file, later->extent, line);
            return true;
        }
    }
    const char *conditional = cuda_conditional_near(project, file);
    if (conditional)
        edit_add_below(fix, file, assignment->extent,
                       str_format(file->arena, "if %s\n%s\nendif", conditional, line));
    return conditional != NULL;
}

void automake_add_entry(Project *project, Fix *fix, bool is_for_cuda)
{
    const FixTarget target = fix->target;
    if (!target.variable || !target.entry || !*target.entry)
        return;
    const MakeStatements *statements = make_statements(build_file_read(project, target.file));
    const MakeStatement *assignment = first_assignment(statements, target.variable);
    if (!assignment)
        add_variable(fix, statements);
    else if (!is_for_cuda || assignment->depth ||
             !add_for_cuda(project, fix, assignment, vec_last(statements)))
        make_add_word(fix, assignment, NULL, target.entry);
    fix->target = target;
}

void automake_put_before(Project *project, Fix *fix, const char *first, const char *second)
{
    vec_each (statement, make_statements(build_file_read(project, fix->target.file))) {
        const BuildWord *early = NULL;
        vec_each (word, &statement->words) {
            if (!str_eq(make_variable_of(statement), fix->target.variable))
                break;
            early = !early && str_eq(word->text, second) ? word : early;
            if (early && str_eq(word->text, first)) {
                edit_insert(fix, statement->file, early->extent.start,
                            str_format(statement->file->arena, "%s ", first));
                make_remove_word(fix, statement, word);
                return;
            }
        }
    }
}
