/* What this machine has in its toolkits and system folders. Nothing is run. */
#include "diagnose/rules/rules.h"

#include "base/file.h"
#include "base/path.h"
#include "resolve/ld_conf.h"
#include "resolve/linker/search.h"
#include "system/toolkit.h"

enum { MOST_SEARCHES = 512 };

struct LocalLibraries {
    Arena *arena;
    const Evidence *evidence;
    Strings dirs; /* set when first needed */
    unsigned searches;
};

LocalLibraries *local_libraries_create(Arena *arena, const Evidence *evidence)
{
    LocalLibraries *local = arena_new(arena, LocalLibraries);
    *local = (LocalLibraries){.arena = arena, .evidence = evidence};
    return local;
}

static void add_toolkit(LocalLibraries *local, const Toolkit *toolkit)
{
    const Strings dirs = toolkit_all_library_dirs(local->arena, toolkit);
    strings_append(local->arena, &local->dirs, &dirs);
}

/* Not toolkits_find(), which runs an nvcc that is a wrapper. */
static Strings dirs_to_search(LocalLibraries *local)
{
    Arena *arena = local->arena;
    const Context *context = local->evidence->context;
    if (++local->searches > MOST_SEARCHES)
        return (Strings){0};
    if (local->dirs.len)
        return local->dirs;
    Toolkit toolkit;
    Error ignored;
    const char *variable = toolkit_naming_variable(), *nvcc = path_find_program(arena, "nvcc");
    if (variable && toolkit_of_variable(context, variable, NULL, &toolkit, &ignored))
        add_toolkit(local, &toolkit);
    nvcc = nvcc ? path_real(arena, nvcc) : NULL;
    const char *root = nvcc ? path_dir(arena, path_dir(arena, nvcc)) : "/usr/local/cuda";
    if (toolkit_at(context, root, NULL, &toolkit, &ignored))
        add_toolkit(local, &toolkit);
    const Strings system = ld_conf_dirs(root_of_this_machine(arena));
    strings_append(arena, &local->dirs, &system);
    vec_push(arena, &local->dirs, "/usr/lib64");
    vec_push(arena, &local->dirs, "/usr/lib");
    return local->dirs;
}

const char *local_library(LocalLibraries *local, const char *name)
{
    const Strings dirs = dirs_to_search(local);
    return library_find(local->arena, &dirs, name, false);
}

const char *local_release(LocalLibraries *local, const char *name)
{
    if (strpbrk(name, "*?[\\/"))
        return NULL;
    const Strings dirs = dirs_to_search(local);
    vec_each (dir, &dirs) {
        const Strings found =
            file_glob_under(local->arena, *dir, str_format(local->arena, "lib%s.so.*", name));
        if (found.len)
            return found.at[0];
    }
    return NULL;
}

bool local_is_conclusive(const LocalLibraries *local)
{
    return local->evidence->certainty == CERTAINTY_PROVED && local->searches <= MOST_SEARCHES;
}
