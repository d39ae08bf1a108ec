#include "checks/predict/outside.h"

#include "base/path.h"
#include "system/search_path.h"

#include <stdlib.h>

Outside *outside_create(const Context *context)
{
    Arena *arena = context->arena;
    Outside *outside = arena_new(arena, Outside);
    *outside = (Outside){.context = context, .system_dirs = configured_library_dirs(arena, "")};
    outside->linker_dirs = strings_of(arena, "/usr/local/lib64", "/lib64", "/usr/lib64",
                                      "/usr/local/lib", "/lib", "/usr/lib");
    strings_append(arena, &outside->system_dirs, &outside->linker_dirs);
    return outside;
}

const Library *outside_library(Outside *outside, const char *path)
{
    Arena *arena = outside->context->arena;
    Library *library = map_obtain(arena, &outside->by_path, path, Library);
    if (library->path)
        return library;
    Error error;
    *library = (Library){path, binary_read(arena, path, &error), NULL, (uint32_t)outside->all.len};
    library->failure = library->binary ? library->binary->opaque : str_copy(arena, error.text);
    vec_push(arena, &outside->all, library);
    return library;
}

bool libraries_contain(const Libraries *libraries, const Library *library)
{
    vec_each (known, libraries)
        if (*known == library)
            return true;
    return false;
}

void libraries_add_once(Arena *arena, Libraries *libraries, const Library *library)
{
    if (!libraries_contain(libraries, library))
        vec_push(arena, libraries, library);
}

static void add_dirs(Arena *arena, Strings *dirs, const char *list, const char *origin)
{
    list = str_replace(arena, str_replace(arena, list ? list : "", "${ORIGIN}", origin), "$ORIGIN",
                       origin);
    const Strings named = str_split(arena, list, ":");
    vec_each (dir, &named)
        strings_add_once(arena, dirs, *dir);
}

Strings outside_needed_dirs(const Outside *outside, const Library *user, const Strings *run_paths)
{
    Arena *arena = outside->context->arena;
    Strings dirs = strings_from(arena, run_paths->at, run_paths->len);
    add_dirs(arena, &dirs, getenv("LD_RUN_PATH"), ".");
    add_dirs(arena, &dirs, getenv("LD_LIBRARY_PATH"), ".");
    if (user && user->binary)
        add_dirs(arena, &dirs, user->binary->runpath ? user->binary->runpath : user->binary->rpath,
                 path_dir(arena, user->path));
    strings_append(arena, &dirs, &outside->system_dirs);
    return dirs;
}

const Library *outside_find(Outside *outside, const char *soname, const Strings *dirs,
                            Machine machine)
{
    Arena *arena = outside->context->arena;
    vec_each (dir, dirs) {
        const char *path = path_join(arena, *dir, soname);
        const Library *library = path_is_file(path) ? outside_library(outside, path) : NULL;
        if (library && (!library->binary || machine_equal(library->binary->machine, machine)))
            return library;
    }
    return NULL;
}

/* Hundreds of plugins link the same few libraries, with the same run path. */
static const Libraries *needed_by(Outside *outside, const Library *user, const Strings *run_paths)
{
    Arena *arena = outside->context->arena;
    const char *key = str_format(arena, "%u:%s", user->number, strings_join(arena, run_paths, ":"));
    Libraries *needed = map_get(&outside->searches, key);
    if (needed)
        return needed;
    needed = map_obtain(arena, &outside->searches, key, Libraries);
    const Strings dirs = outside_needed_dirs(outside, user, run_paths);
    for (size_t i = 0; user->binary && i < user->binary->needed.len; i++) {
        const Library *found =
            outside_find(outside, user->binary->needed.at[i], &dirs, user->binary->machine);
        if (found)
            vec_push(arena, needed, found);
    }
    return needed;
}

void outside_add_needed(Outside *outside, Libraries *libraries, const Strings *run_paths)
{
    for (size_t i = 0; i < libraries->len; i++) {
        const Libraries *needed = needed_by(outside, libraries->at[i], run_paths);
        vec_each (library, needed)
            libraries_add_once(outside->context->arena, libraries, *library);
    }
}
