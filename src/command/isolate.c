#include "command/isolate.h"

#include "base/file.h"
#include "base/path.h"
#include "command/edit.h"

#include <errno.h>
#include <unistd.h>

bool isolation_start(Arena *arena, const char *from, const char *dir, Isolation *isolation,
                     Error *error)
{
    const char *here = path_real(arena, from);
    if (!here)
        return fail(error, "%s: %s", from, strerror(errno));
    *isolation = (Isolation){arena, dir, str_format(arena, "%s/././", here), 0};
    dir_remove(dir);
    return dir_make(arena, dir, error);
}

static const char *user_path(const Isolation *isolation, const char *path)
{
    return *path == '/' ? path : str_format(isolation->arena, "%s%s", isolation->prefix, path);
}

/* Makes PATH absolute if it exists. Otherwise a tool may search for it, on PATH or elsewhere. */
static const char *original_path(const Isolation *isolation, const char *path)
{
    const char *absolute = user_path(isolation, path);
    return access(absolute, F_OK) == 0 ? absolute : path;
}

static const char *original_paths(const Isolation *isolation, const char *list)
{
    const Strings paths = str_split(isolation->arena, list, ":");
    vec_each (path, &paths)
        *path = original_path(isolation, *path);
    return paths.len ? strings_join(isolation->arena, &paths, ":") : list;
}

/*
 * Returns the path to use for TEXT, which may name an input, an output, or no file at all. An
 * existing file is copied. Returns NULL on failure.
 */
static const char *scratch_copy(Isolation *isolation, const char *text, Error *error)
{
    Arena *arena = isolation->arena;
    const bool is_elsewhere = strchr(text, '/') || str_eq(text, "..");
    const char *path = user_path(isolation, text);
    if (!*text || (is_elsewhere && !path_is_dir(path_dir(arena, path))))
        return text;
    const char *dir = is_elsewhere
                          ? str_format(arena, "%s/copy-%u", isolation->dir, ++isolation->copies)
                          : isolation->dir;
    const char *copy =
        path_is_dir(path) && is_elsewhere ? dir : path_join(arena, dir, path_base(text));
    if (!dir_make(arena, path_is_dir(path) ? copy : dir, error) ||
        (path_is_file(path) && !path_is_file(copy) && !file_copy(arena, path, copy, error)))
        return NULL;
    return is_elsewhere ? copy : text;
}

/* Applies scratch_copy() to each possible path in WORD: A and B in -foo=A,B, or /A in -foo/A. */
static const char *with_scratch_copies(Isolation *isolation, const char *word, Error *error)
{
    Arena *arena = isolation->arena;
    Buffer result = {0};
    for (const char *at = word; *at;) {
        const size_t kept = *at == '-' ? strcspn(at, "=, /") : strspn(at, "=, ");
        const size_t length = kept ? kept : strcspn(at, "=, ");
        const char *piece = str_slice(arena, at, length);
        if (!kept && !(piece = scratch_copy(isolation, piece, error)))
            return NULL;
        buffer_add_text(arena, &result, piece);
        at += length;
    }
    return buffer_text(arena, &result);
}

Strings isolate_program(const Isolation *isolation, const Strings *words)
{
    Strings detached = {0};
    vec_each (word, words) {
        const bool is_path = strchr(*word, '/') || tool_named(*word) == TOOL_LIBTOOL;
        vec_push(isolation->arena, &detached, is_path ? original_path(isolation, *word) : *word);
    }
    return detached;
}

/* What looks like an input may be the value of a preceding unknown option. */
static bool may_be_a_value(const Argument *argument, const Argument *previous)
{
    return argument->id == OPT_FILE && previous && previous->id == OPT_UNKNOWN &&
           !previous->value && !strchr(previous->name, '=') && !argument->is_source &&
           file_kind(argument->value) != FILE_LIBRARY;
}

static bool isolate_argument(Isolation *isolation, Argument *argument, const Argument *previous,
                             Error *error)
{
    const OptionId id = argument->id;
    const char *value = argument->value, *name = argument->name;
    if (may_be_a_value(argument, previous))
        value = scratch_copy(isolation, value, error);
    else if (id == OPT_RPATH || id == OPT_RPATH_LINK)
        value = original_paths(isolation, value);
    else if (value && (id == OPT_FILE || argument->traits & TRAIT_READS ||
                       (id == OPT_HOST_COMPILER && strchr(value, '/'))))
        value = original_path(isolation, value);
    else if (id == OPT_UNKNOWN && value)
        value = with_scratch_copies(isolation, value, error);
    else if (id == OPT_UNKNOWN)
        name = with_scratch_copies(isolation, name, error);
    if (!name || (argument->value && !value))
        return false;
    if (!str_eq(name, argument->name) || str_compare(value, argument->value) != 0) {
        *argument = argument_with_value(argument, value);
        argument->name = name;
    }
    return true;
}

static bool has_fortran(const CommandLine *line)
{
    vec_each (source, &line->sources)
        if (source_language(*source) == LANGUAGE_FORTRAN)
            return true;
    return false;
}

bool isolate_arguments(Isolation *isolation, const CommandLine *line, Arguments *arguments,
                       Error *error)
{
    Arena *arena = isolation->arena;
    Arguments detached = {0};
    /* New Fortran modules are written to the empty directory, and -I finds the existing ones. */
    Strings module_dirs = has_fortran(line) ? strings_of(arena, ".") : (Strings){0};
    vec_each (argument, arguments) {
        if (argument->id == OPT_MODULE_DIR) {
            vec_push(arena, &module_dirs, argument->value);
            continue;
        }
        vec_push(arena, &detached, *argument);
        if (!isolate_argument(isolation, vec_last(&detached),
                              argument == arguments->at ? NULL : argument - 1, error))
            return false;
    }
    vec_each (dir, &module_dirs) {
        const Strings words =
            strings_of(arena, str_format(arena, "-I%s", original_path(isolation, *dir)));
        vec_push(arena, &detached, arguments_for(arena, line, TOOL_COMPILER, words).at[0]);
    }
    *arguments = detached;
    return true;
}

char *isolation_restore_paths(const Isolation *isolation, const char *text)
{
    return str_replace(isolation->arena, text, isolation->prefix, "");
}
