/*
 * Builds a model of an Automake tree from its Makefile.am files, without running configure.
 * `predict` uses the model for a tree that is not configured, and fixes.c uses it to place fixes.
 *
 * Each Makefile.am goes through these steps:
 * 1. makefile.c parses it and its included fragments into variables. Every branch of every
 *    conditional is read, and each word records the conditionals around it.
 * 2. This file expands the variables, and records which sources and libraries they name and which
 *    directories are in SUBDIRS.
 * 3. targets.c collects the programs and libraries, with the inputs and flags of each.
 *
 * The result is an Automake (model.h). Substitutions such as @FOO@ and calls of make's functions
 * cannot be evaluated. They stay in the words, and the model marks what depends on them, so that a
 * caller does not take an incomplete list for a complete one.
 */
#include "project/automake/automake.h"

#include "base/file.h"
#include "base/path.h"
#include "project/automake/makefile.h"
#include "project/automake/targets.h"

static const char *without_extension(Arena *arena, const char *path)
{
    return str_slice(arena, path, (size_t)(path_extension(path) - path));
}

/*
 * Records that the source NAME is built. The first variable that names it is kept, with the weakest
 * of its guards.
 */
static void list_source(Automake *automake, const Makefile *makefile, const char *name,
                        Listing listing)
{
    Arena *arena = automake->arena;
    const char *path = makefile_path(automake, makefile, name);
    const char *key = path ? without_extension(arena, path) : path_stem(arena, name);
    Listing *known =
        map_obtain(arena, path ? &automake->listings : &automake->listings_by_stem, key, Listing);
    const Guard weakest =
        known->makefile && known->guard < listing.guard ? known->guard : listing.guard;
    if (!known->variable)
        *known = listing;
    known->guard = weakest;
}

static void read_inputs(Automake *automake, Makefile *makefile, const MakeWords *value,
                        const char *target)
{
    const MakeWords words = makefile_expand(automake->arena, makefile, value);
    vec_each (word, &words) {
        if (is_source_or_object(word->text)) {
            list_source(automake, makefile, word->text,
                        (Listing){word->file, target ? word->variable : NULL, target, word->line,
                                  word->conditions.guard});
        } else if (word->variable && str_among(path_extension(word->text), ".la .a")) {
            const char *library = makefile_path(automake, makefile, word->text);
            if (library)
                vec_push(automake->arena, &automake->library_uses,
                         (LibraryUse){library, word->file});
        }
    }
}

/* A target without a _SOURCES variable is built from the source with the same name. */
static void read_implied_sources(Automake *automake, Makefile *makefile, const MakeWords *value)
{
    Arena *arena = automake->arena;
    const MakeWords targets = makefile_expand(arena, makefile, value);
    vec_each (target, &targets) {
        const char *name = automake_name(arena, target->text);
        if (!map_has(&makefile->variables, str_format(arena, "%s_SOURCES", name)))
            list_source(
                automake, makefile, target->text,
                (Listing){target->file, NULL, name, target->line, target->conditions.guard});
    }
}

static void read_subdirs(Automake *automake, Makefile *makefile, const MakeWords *value)
{
    const MakeWords dirs = makefile_expand(automake->arena, makefile, value);
    vec_each (dir, &dirs) {
        const char *path = makefile_path(automake, makefile, dir->text);
        if (!path)
            map_add(automake->arena, &automake->dirs_with_unknown_subdirs, makefile->dir);
        if (!path || path_within(makefile->dir, path))
            continue;
        Subdir *subdir = map_obtain(automake->arena, &automake->subdirs, path, Subdir);
        *subdir = (Subdir){makefile->dir,
                           subdir->parent ? conditions_either(subdir->conditions, dir->conditions)
                                          : dir->conditions};
    }
}

static const char *target_of_variable(Arena *arena, const char *variable)
{
    static const char *const prefixes[] = {"nodist_", "dist_", "EXTRA_"};
    array_each (prefix, prefixes)
        if (str_starts(variable, *prefix))
            variable += strlen(*prefix);
    return str_slice(arena, variable, strlen(variable) - strlen("_SOURCES"));
}

void automake_add(Automake *automake, const char *path, const char *text)
{
    Makefile makefile = makefile_parse(automake, path, text);
    vec_each (variable, &makefile.variables.entries) {
        const char *name = variable->key, *underscore = strrchr(name, '_');
        const char *primary = underscore ? underscore + 1 : name;
        if (underscore && str_eq(primary, "SOURCES"))
            read_inputs(automake, &makefile, variable->value,
                        target_of_variable(automake->arena, name));
        else if (str_among(primary, "LIBADD LDADD OBJECTS DEPENDENCIES"))
            read_inputs(automake, &makefile, variable->value, NULL);
        else if (str_among(primary, "PROGRAMS LTLIBRARIES LIBRARIES"))
            read_implied_sources(automake, &makefile, variable->value);
        else if (str_eq(name, "SUBDIRS"))
            read_subdirs(automake, &makefile, variable->value);
    }
    read_inputs(automake, &makefile, &makefile.rules, NULL);
    targets_read(automake, &makefile);
    if (makefile.exceeded_limit)
        vec_push(automake->arena, &automake->unreadable,
                 (Unreadable){path, makefile.exceeded_limit});
}

Automake *automake_read(Arena *arena, const char *top, const Strings *makefiles)
{
    Automake *automake = arena_new(arena, Automake);
    *automake = (Automake){.arena = arena, .top = top};
    vec_each (path, makefiles) {
        const char *dir = path_dir(arena, *path);
        if (path_is_file(path_join(arena, dir, "configure.ac")))
            map_add(arena, &automake->packages, dir);
    }
    vec_each (path, makefiles) {
        Error error;
        const char *text = file_read_text(arena, *path, &error);
        if (text)
            automake_add(automake, *path, text);
        else
            vec_push(arena, &automake->unreadable,
                     (Unreadable){*path, str_copy(arena, error.text)});
    }
    return automake;
}

const Listing *automake_listing(const Automake *automake, const char *path)
{
    const MapEntry *entry =
        map_find(&automake->listings, path, (size_t)(path_extension(path) - path));
    return entry ? entry->value
                 : map_get(&automake->listings_by_stem, path_stem(automake->arena, path));
}

/* Whether DIR is below a directory whose SUBDIRS is not fully known. */
static bool is_below_unknown_subdirs(const Automake *automake, const char *dir)
{
    for (size_t length = strlen(dir); length >= strlen(automake->top) && length; length--)
        if (dir[length] == '/' && (map_find(&automake->dirs_with_unknown_subdirs, dir, length) ||
                                   map_find(&automake->incomplete_dirs, dir, length)))
            return true;
    return false;
}

Descent automake_descent(const Automake *automake, const char *dir, Conditions *conditions,
                         const char **chosen)
{
    *conditions = (Conditions){GUARD_NONE, CASE_BOTH, NULL};
    for (int depth = 0; !str_eq(dir, automake->top) && depth < AUTOMAKE_DEEPEST_NESTING; depth++) {
        const Subdir *subdir = map_get(&automake->subdirs, dir);
        *chosen = dir;
        if (!subdir &&
            map_has(&automake->fragments, path_join(automake->arena, dir, "Makefile.am")))
            return DESCENT_NEVER;
        if (!subdir)
            return is_below_unknown_subdirs(automake, dir) || map_has(&automake->packages, dir)
                       ? DESCENT_BY_CONFIGURE
                       : DESCENT_NEVER;
        *conditions = conditions_within(*conditions, subdir->conditions);
        dir = subdir->parent;
    }
    return DESCENT_LISTED;
}
