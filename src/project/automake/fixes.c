/*
 * Places fixes in Makefile.am files. The model in automake.h tells which target and variable a fix
 * belongs to. The file is then parsed again with make/syntax.h, which keeps the offsets that edits
 * need.
 */
#include "project/automake/fixes.h"

#include "base/file.h"
#include "base/path.h"
#include "base/shell.h"
#include "project/automake/automake.h"
#include "project/automake/targets.h"
#include "project/dir.h"
#include "project/make/syntax.h"
#include "source/cuda_names.h"
#include "source/sources.h"

enum { MAX_NEIGHBOURS_READ = 200 };

/*
 * Project.cache. A Makefile.am is read on the first query about a file in or below its directory.
 */
typedef struct {
    Automake *automake;
    Map read_dirs;
    Map listing_in_dir; /* from a directory to the Listing of its first listed source, or NULL */
} AutomakeCache;

static AutomakeCache *cache_of(Project *project)
{
    Arena *arena = project->context->arena;
    if (!project->cache) {
        AutomakeCache *cache = project->cache = arena_new(arena, AutomakeCache);
        cache->automake = automake_read(arena, project->source_dir, &(Strings){0});
    }
    return project->cache;
}

static void read_down_to(Project *project, const char *dir)
{
    Arena *arena = project->context->arena;
    AutomakeCache *cache = cache_of(project);
    if (!path_within(dir, project->source_dir) || !map_add(arena, &cache->read_dirs, dir))
        return;
    read_down_to(project, path_dir(arena, dir));
    if (dir_has_file(arena, dir, "configure.ac"))
        map_add(arena, &cache->automake->packages, dir);
    Error ignored;
    const char *path = path_join(arena, dir, "Makefile.am");
    const char *text = file_read_text(arena, path, &ignored);
    if (text)
        automake_add(cache->automake, path, text);
}

static const Listing *listing_of(Project *project, const char *source)
{
    Arena *arena = project->context->arena;
    const char *path = path_join(arena, project->source_dir, source);
    read_down_to(project, path_dir(arena, path));
    return is_compilable(path) ? automake_listing(cache_of(project)->automake, path) : NULL;
}

/*
 * Returns the listing of SOURCE, or else of another source in its directory, or NULL. Only a
 * listing in a variable counts.
 */
static const Listing *listing_near(Project *project, const char *source)
{
    Arena *arena = project->context->arena;
    const Listing *listing = listing_of(project, source);
    if (listing && listing->variable)
        return listing;
    Map *known = &cache_of(project)->listing_in_dir;
    const char *dir = path_dir(arena, path_join(arena, project->source_dir, source));
    if (!map_add(arena, known, dir))
        return map_get(known, dir);
    const Strings neighbours = file_glob_under(arena, dir, "*");
    vec_each (neighbour, &neighbours) {
        listing = listing_of(project, *neighbour);
        if (listing && listing->variable) {
            Listing *copy = map_obtain(arena, known, dir, Listing);
            *copy = *listing;
            return copy;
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

/* Returns the line of the first assignment to VARIABLE, or 0. */
static unsigned line_of(BuildFile *file, const char *variable)
{
    const MakeStatement *assignment = first_assignment(make_statements(file), variable);
    return assignment ? build_file_line(file, assignment->extent.start) : 0;
}

static FixTarget target_in(Project *project, const char *makefile, const char *name,
                           const char *variable)
{
    BuildFile *file = build_file_read(project, makefile);
    unsigned line = variable ? line_of(file, variable) : 0;
    if (!line && name)
        line = line_of(file, str_format(file->arena, "%s_SOURCES", name));
    return (FixTarget){name, file->path, line ? line : 1, .variable = variable};
}

FixTarget automake_target_of(Project *project, const char *source)
{
    const Listing *listing = listing_of(project, source);
    return listing ? target_in(project, listing->makefile, listing->target, listing->variable)
                   : (FixTarget){0};
}

/*
 * Returns the nearest directory above FILE that has a Makefile.am, relative to the top of the tree.
 */
static const char *makefile_dir(const Project *project, const char *file)
{
    Arena *arena = project->context->arena;
    const char *dir = path_dir(arena, project_relative(project, file));
    while (!str_among(dir, ". /") &&
           !dir_has_file(arena, path_join(arena, project->source_dir, dir), "Makefile.am"))
        dir = path_dir(arena, dir);
    return dir;
}

/*
 * Spells PATH, which is relative to the top of the tree, for the Makefile.am in DIR. A path outside
 * DIR starts with the variable TOP.
 */
static const char *spelled_from(Arena *arena, const char *dir, const char *path, const char *top)
{
    const char *inside = str_eq(dir, ".") ? path : path_within(path, dir);
    return inside ? inside : path_join(arena, top, path);
}

static bool opens_cuda_block(const MakeStatement *statement)
{
    const char *name = statement->words.len ? statement->words.at[0].text : "";
    return statement->kind == MAKE_CONDITIONAL && str_eq(statement->names.at[0].text, "if") &&
           statement->depth == 1 && mentions_cuda(name) &&
           !name_matches(name, "!* *_DSO *_STATIC *_NO_* NO_* *WITHOUT* *DISABLE*");
}

/* Returns the name of the conditional under which FILE lists CUDA sources, or NULL. */
static const char *cuda_conditional_of(BuildFile *file)
{
    const MakeStatements *statements = make_statements(file);
    vec_each (statement, statements)
        if (opens_cuda_block(statement) && statement < vec_last(statements) &&
            strcasestr(make_variable_of(statement + 1), "sources"))
            return statement->words.at[0].text;
    return NULL;
}

/* Returns such a conditional from a Makefile.am in or near the directory of FILE, or NULL. */
static const char *cuda_conditional_near(Project *project, const BuildFile *file)
{
    static const char *const patterns[] = {"Makefile.am", "../*/Makefile.am",
                                           "../../*/*/Makefile.am"};
    Arena *arena = file->arena;
    const char *dir = path_dir(arena, path_join(arena, project->source_dir, file->path));
    array_each (pattern, patterns) {
        const Strings paths = file_glob_under(arena, dir, *pattern);
        for (size_t i = 0; i < paths.len && i < MAX_NEIGHBOURS_READ; i++) {
            BuildFile *other = build_file_read(project, path_normalize(arena, paths.at[i]));
            if (*other->path != '/' && cuda_conditional_of(other))
                return cuda_conditional_of(other);
        }
    }
    return NULL;
}

/* Whether STATEMENT declares the target that VARIABLE belongs to, or assigns its _SOURCES. */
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

/*
 * Adds an assignment for a variable that the target does not have yet. A target's own LDADD or
 * LDFLAGS replaces the shared one, so the new value starts with the shared variable.
 */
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

/*
 * Appends the entry under the tree's CUDA conditional. Returns false if there is no such
 * conditional.
 */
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

/*
 * Adds the edits that put the entry of FIX's target into its variable. With IS_FOR_CUDA, the entry
 * applies only when CUDA is configured.
 */
static void add_entry(Project *project, Fix *fix, bool is_for_cuda)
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

/*
 * Adds the edits that move the word FIRST before the word SECOND, in the variable of FIX's target.
 */
static void put_before(Project *project, Fix *fix, const char *first, const char *second)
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

static void place_source(Project *project, const char *user, Fix *fix)
{
    Arena *arena = project->context->arena;
    const char *source = project_relative(project, fix->path);
    /* Prefer the target of the sources beside the file, if its directory builds any. */
    const bool is_beside = user && str_eq(path_dir(arena, user), path_dir(arena, source));
    const Listing *listing = is_beside ? NULL : listing_near(project, source);
    if (!listing && user)
        listing = listing_near(project, user);
    if (!listing) {
        fix->text = str_format(arena, "add %s to the _SOURCES of the target that needs it", source);
        return;
    }
    fix->target = target_in(project, listing->makefile, listing->target, listing->variable);
    fix->target.entry =
        spelled_from(arena, makefile_dir(project, listing->makefile), source, "$(top_srcdir)");
    const char *name = path_base(source);
    add_entry(project, fix, str_ends(name, ".cu") || mentions_cuda(name));
}

/*
 * Finds the target that makes OUTPUT, or else the one that compiles USER, and returns its variable
 * with this SUFFIX. A null SUFFIX means LIBADD or LDADD.
 */
static FixTarget link_target(Project *project, const char *user, const char *output,
                             const char *suffix)
{
    Arena *arena = project->context->arena;
    const Listing *listing = user ? listing_of(project, user) : NULL;
    const char *makefile = listing ? listing->makefile : NULL;
    const char *name = listing ? listing->target : NULL;
    if (output) {
        const char *dir = makefile_dir(project, output);
        const char *own = automake_name(arena, spelled_from(arena, dir, output, ""));
        if (!name || !str_eq(name, own))
            makefile = path_from(arena, dir, "Makefile.am");
        name = own;
    }
    if (!name)
        return (FixTarget){0};
    if (!suffix)
        suffix = name_matches(name, "*_la *_a") ? "LIBADD" : "LDADD";
    FixTarget target = target_in(project, makefile, name, str_format(arena, "%s_%s", name, suffix));
    target.name = output ? path_base(output) : name;
    return target;
}

/* Maps a file in .libs to its name in a Makefile.am: .libs/libx.so.1 becomes libx.la. */
static const char *libtool_name(Arena *arena, const char *path)
{
    const char *dir = path_dir(arena, path), *name = path_base(path), *shared = strstr(name, ".so");
    if (!str_eq(path_base(dir), ".libs"))
        return path;
    if (shared || str_ends(name, ".a"))
        name = str_format(arena, "%.*s.la", (int)((shared ? shared : path_extension(name)) - name),
                          name);
    return path_from(arena, path_dir(arena, dir), name);
}

static void place_on_link(Project *project, const char *user, const char *output, Fix *fix)
{
    Arena *arena = project->context->arena;
    const bool is_flag = fix->kind == FIX_ADD_LINK_FLAG || fix->kind == FIX_ADD_RUN_PATH;
    const FixTarget target = link_target(project, user, output, is_flag ? "LDFLAGS" : NULL);
    if (!target.file)
        return;
    fix->target = target;
    const char *own = fix->path && !is_flag && fix->kind != FIX_ADD_SEARCH_DIR
                          ? libtool_name(arena, project_relative(project, fix->path))
                          : NULL;
    fix->target.entry = own && *own != '/' ? path_join(arena, "$(top_builddir)", own)
                                           : make_spelling(arena, &fix->words);
    add_entry(project, fix, fix->name && str_starts(fix->name, "cu"));
}

/* Returns the entry of TOP's SUBDIRS that leads to DIR. */
static const char *subdir_towards(Arena *arena, const char *top, const char *dir)
{
    const char *below = spelled_from(arena, top, dir, "");
    return str_slice(arena, below, strcspn(below, "/"));
}

/*
 * Places a FIX_BUILD_FIRST: as a dependency within one Makefile.am, or else as a change to the
 * order of SUBDIRS.
 */
static void place_order(Project *project, const char *output, Fix *fix)
{
    Arena *arena = project->context->arena;
    const bool is_dir = path_is_dir(path_join(arena, project->source_dir, output));
    const char *early = is_dir ? output : makefile_dir(project, output);
    const char *late = makefile_dir(project, fix->path), *top = early;
    if (str_eq(early, late)) {
        fix->target = link_target(project, NULL, output, "DEPENDENCIES");
        fix->text =
            str_format(arena, "add %s to EXTRA_%s in %s", spelled_from(arena, late, fix->path, ""),
                       fix->target.variable, fix->target.file);
        return;
    }
    while (!str_among(top, ". /") && !path_within(late, top))
        top = makefile_dir(project, top);
    fix->target = target_in(project, path_from(arena, top, "Makefile.am"), NULL, "SUBDIRS");
    fix->text = str_format(arena, "put %s before %s in SUBDIRS in %s",
                           shell_quote(arena, subdir_towards(arena, top, late)),
                           shell_quote(arena, subdir_towards(arena, top, early)), fix->target.file);
    put_before(project, fix, subdir_towards(arena, top, late), subdir_towards(arena, top, early));
}

void automake_place_fix(Project *project, const char *user, const char *output, Fix *fix)
{
    output = output ? libtool_name(project->context->arena, output) : NULL;
    switch (fix->kind) {
    case FIX_ADD_SOURCE:
        place_source(project, user, fix);
        break;
    case FIX_ADD_OBJECT:
    case FIX_LINK_LIBRARY:
    case FIX_ADD_LINK_FLAG:
    case FIX_ADD_SEARCH_DIR:
    case FIX_ADD_RUN_PATH:
        place_on_link(project, user, output, fix);
        break;
    case FIX_BUILD_FIRST:
        place_order(project, output, fix);
        break;
    default:
        break;
    }
}
