/* Reads MCA parameters from the environment and from Open MPI's settings files. */
#include "checks/toolchain/open_mpi.h"

#include "base/file.h"
#include "base/path.h"

#include <stdlib.h>

const char *open_mpi_prefix(Arena *arena, const char *wrapper)
{
    const char *real = path_real(arena, wrapper);
    const char *prefix = real ? path_dir(arena, path_dir(arena, real)) : NULL;
    return prefix && file_glob_under(arena, prefix, "share/openmpi/mpicc*-wrapper-data.txt").len
               ? prefix
               : NULL;
}

static Strings settings_files(const Toolchain *tools)
{
    Arena *arena = tools->arena;
    const char *home = getenv("HOME"), *prefix = open_mpi_prefix(arena, tools->mpi.wrapper.wrapper);
    Strings files = {0};
    if (home)
        vec_push(arena, &files, path_join(arena, home, ".openmpi/mca-params.conf"));
    if (!prefix)
        prefix = path_dir(arena, path_dir(arena, tools->mpi.wrapper.wrapper));
    vec_push(arena, &files, path_join(arena, prefix, "etc/openmpi-mca-params.conf"));
    if (name_matches(prefix, "/usr /usr/lib*")) {
        const Strings packaged = file_glob(arena, "/etc/openmpi*/openmpi-mca-params.conf");
        strings_append(arena, &files, &packaged);
    }
    return files;
}

/*
 * Returns the value of NAME in the settings file at PATH, or NULL. The last line for a name counts.
 */
static const char *value_in_file(Arena *arena, const char *path, const char *name)
{
    Error absent;
    const char *text = file_read_text(arena, path, &absent), *value = NULL;
    const Strings lines = str_split(arena, text ? text : "", "\n");
    vec_each (line, &lines) {
        const char *rest = str_after(*line + strspn(*line, " \t"), name);
        rest = rest ? rest + strspn(rest, " \t") : "";
        if (*rest == '=')
            value = str_trim(arena, str_replace(arena, rest + 1, "\"", ""));
    }
    return value;
}

McaSetting mca_setting(const Toolchain *tools, const char *name)
{
    Arena *arena = tools->arena;
    const char *variable = str_format(arena, "OMPI_MCA_%s", name), *value = getenv(variable);
    if (value)
        return (McaSetting){value, str_format(arena, "%s=%s", variable, value)};
    const Strings files = settings_files(tools);
    vec_each (file, &files)
        if ((value = value_in_file(arena, *file, name)))
            return (McaSetting){value, str_format(arena, "%s = %s in %s", name, value, *file)};
    return (McaSetting){0};
}

bool selection_allows(Arena *arena, const char *list, const char *name)
{
    if (!list || !*list)
        return true;
    const Strings names = str_split(arena, list, "^, ");
    return strings_contain(&names, name) != (*list == '^');
}
