#include "command/detach.h"

#include "base/file.h"
#include "base/path.h"
#include "command/edit.h"

#include <errno.h>
#include <unistd.h>

bool detachment_start(Arena *arena, const char *from, const char *dir, Detachment *detachment,
                      Error *error)
{
    const char *here = path_real(arena, from);
    if (!here)
        return fail(error, "%s: %s", from, strerror(errno));
    *detachment = (Detachment){arena, dir, str_format(arena, "%s/././", here), 0};
    dir_remove(dir);
    return dir_make(arena, dir, error);
}

static const char *user_path(const Detachment *detachment, const char *path)
{
    return *path == '/' ? path : str_format(detachment->arena, "%s%s", detachment->prefix, path);
}

/* Makes PATH absolute if it exists. Otherwise a tool may search for it, on PATH or elsewhere. */
static const char *original_path(const Detachment *detachment, const char *path)
{
    const char *absolute = user_path(detachment, path);
    return access(absolute, F_OK) == 0 ? absolute : path;
}

static const char *original_paths(const Detachment *detachment, const char *list)
{
    const Strings paths = str_split(detachment->arena, list, ":");
    vec_each (path, &paths)
        *path = original_path(detachment, *path);
    return paths.len ? strings_join(detachment->arena, &paths, ":") : list;
}

/*
 * Returns the path to use for TEXT, which may name an input, an output, or no file at all. An
 * existing file is copied. Returns NULL on failure.
 */
static const char *scratch_copy(Detachment *detachment, const char *text, Error *error)
{
    Arena *arena = detachment->arena;
    const bool is_elsewhere = strchr(text, '/') || str_eq(text, "..");
    const char *path = user_path(detachment, text);
    if (!*text || (is_elsewhere && !path_is_dir(path_dir(arena, path))))
        return text;
    const char *dir = is_elsewhere
                          ? str_format(arena, "%s/copy-%u", detachment->dir, ++detachment->copies)
                          : detachment->dir;
    const char *copy =
        path_is_dir(path) && is_elsewhere ? dir : path_join(arena, dir, path_base(text));
    if (!dir_make(arena, path_is_dir(path) ? copy : dir, error) ||
        (path_is_file(path) && !path_is_file(copy) && !file_copy(arena, path, copy, error)))
        return NULL;
    return is_elsewhere ? copy : text;
}

/* Applies scratch_copy() to each possible path in WORD: A and B in -foo=A,B, or /A in -foo/A. */
static const char *with_scratch_copies(Detachment *detachment, const char *word, Error *error)
{
    Arena *arena = detachment->arena;
    Buffer result = {0};
    for (const char *at = word; *at;) {
        const size_t kept = *at == '-' ? strcspn(at, "=, /") : strspn(at, "=, ");
        const size_t length = kept ? kept : strcspn(at, "=, ");
        const char *piece = str_slice(arena, at, length);
        if (!kept && !(piece = scratch_copy(detachment, piece, error)))
            return NULL;
        buffer_add_text(arena, &result, piece);
        at += length;
    }
    return buffer_text(arena, &result);
}

Strings detach_program(const Detachment *detachment, const Strings *words)
{
    Strings detached = {0};
    vec_each (word, words) {
        const bool is_path = strchr(*word, '/') || tool_named(*word) == TOOL_LIBTOOL;
        vec_push(detachment->arena, &detached, is_path ? original_path(detachment, *word) : *word);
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

static bool detach_argument(Detachment *detachment, Argument *argument, const Argument *previous,
                            Error *error)
{
    const OptionId id = argument->id;
    const char *value = argument->value, *name = argument->name;
    if (may_be_a_value(argument, previous))
        value = scratch_copy(detachment, value, error);
    else if (id == OPT_RPATH || id == OPT_RPATH_LINK)
        value = original_paths(detachment, value);
    else if (value && (id == OPT_FILE || argument->traits & TRAIT_READS ||
                       (id == OPT_HOST_COMPILER && strchr(value, '/'))))
        value = original_path(detachment, value);
    else if (id == OPT_UNKNOWN && value)
        value = with_scratch_copies(detachment, value, error);
    else if (id == OPT_UNKNOWN)
        name = with_scratch_copies(detachment, name, error);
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

bool detach_arguments(Detachment *detachment, const CommandLine *line, Arguments *arguments,
                      Error *error)
{
    Arena *arena = detachment->arena;
    Arguments detached = {0};
    /* New Fortran modules are written to the empty directory, and -I finds the existing ones. */
    Strings module_dirs = has_fortran(line) ? strings_of(arena, ".") : (Strings){0};
    vec_each (argument, arguments) {
        if (argument->id == OPT_MODULE_DIR) {
            vec_push(arena, &module_dirs, argument->value);
            continue;
        }
        vec_push(arena, &detached, *argument);
        if (!detach_argument(detachment, vec_last(&detached),
                             argument == arguments->at ? NULL : argument - 1, error))
            return false;
    }
    vec_each (dir, &module_dirs) {
        const Strings words =
            strings_of(arena, str_format(arena, "-I%s", original_path(detachment, *dir)));
        vec_push(arena, &detached, arguments_for(arena, line, TOOL_COMPILER, words).at[0]);
    }
    *arguments = detached;
    return true;
}

char *detachment_undo(const Detachment *detachment, const char *text)
{
    return str_replace(detachment->arena, text, detachment->prefix, "");
}
