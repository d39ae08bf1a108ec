#include "project/automake/fixes.h"

#include "base/file.h"
#include "base/path.h"
#include "base/shell.h"
#include "project/automake/automake.h"
#include "project/automake/edits.h"
#include "project/build_system.h"
#include "project/make/syntax.h"
#include "source/cuda_names.h"
#include "source/sources.h"

/* A Makefile.am is read when a file in or below its folder is first asked about. */
typedef struct {
    Automake *automake;
    Map read_dirs;
    Map listing_in_dir; /* of the first source of each folder that a variable names, or NULL */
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

/* The variable that names SOURCE, or else a source beside it. */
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

/* The line of the first assignment to VARIABLE, or 0. */
static unsigned line_of(BuildFile *file, const char *variable)
{
    vec_each (statement, make_statements(file))
        if (str_eq(make_variable_of(statement), variable))
            return build_file_line(file, statement->extent.start);
    return 0;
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

/* The folder whose Makefile.am is FILE or includes it, from the top of the tree. */
static const char *makefile_dir(const Project *project, const char *file)
{
    Arena *arena = project->context->arena;
    const char *dir = path_dir(arena, project_relative(project, file));
    while (!str_among(dir, ". /") &&
           !dir_has_file(arena, path_join(arena, project->source_dir, dir), "Makefile.am"))
        dir = path_dir(arena, dir);
    return dir;
}

/* PATH, which is from the top of the tree, as the Makefile.am of DIR would name it. */
static const char *spelled_from(Arena *arena, const char *dir, const char *path, const char *top)
{
    const char *inside = str_eq(dir, ".") ? path : path_within(path, dir);
    return inside ? inside : path_join(arena, top, path);
}

static void place_source(Project *project, const char *user, Fix *fix)
{
    Arena *arena = project->context->arena;
    const char *source = project_relative(project, fix->path);
    /* A file belongs with its neighbours, where its folder builds anything. */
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
    automake_add_entry(project, fix, str_ends(name, ".cu") || names_cuda(name));
}

/* The variable with this SUFFIX of the target that makes OUTPUT, or else that compiles USER. */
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
            makefile = path_normalize(arena, path_join(arena, dir, "Makefile.am"));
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

/* What Libtool makes in .libs goes by another name: libx.la for .libs/libx.so.1. */
static const char *libtool_name(Arena *arena, const char *path)
{
    const char *dir = path_dir(arena, path), *name = path_base(path), *shared = strstr(name, ".so");
    if (!str_eq(path_base(dir), ".libs"))
        return path;
    if (shared || str_ends(name, ".a"))
        name = str_format(arena, "%.*s.la", (int)((shared ? shared : path_extension(name)) - name),
                          name);
    return path_normalize(arena, path_join(arena, path_dir(arena, dir), name));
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
    automake_add_entry(project, fix, fix->name && str_starts(fix->name, "cu"));
}

/* The entry of TOP's SUBDIRS that leads to DIR. */
static const char *subdir_towards(Arena *arena, const char *top, const char *dir)
{
    const char *below = spelled_from(arena, top, dir, "");
    return str_slice(arena, below, strcspn(below, "/"));
}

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
    fix->target = target_in(project, path_normalize(arena, path_join(arena, top, "Makefile.am")),
                            NULL, "SUBDIRS");
    fix->text = str_format(arena, "put %s before %s in SUBDIRS in %s",
                           shell_quote(arena, subdir_towards(arena, top, late)),
                           shell_quote(arena, subdir_towards(arena, top, early)), fix->target.file);
    automake_put_before(project, fix, subdir_towards(arena, top, late),
                        subdir_towards(arena, top, early));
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
