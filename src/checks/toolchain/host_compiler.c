#include "checks/toolchain/host_compiler.h"

#include "base/file.h"
#include "base/path.h"

#include <stdlib.h>

static const char *const patterns[] = {"g++-[0-9]*", "g++", "clang++-[0-9]*", "clang++"};

/* Besides PATH: Red Hat's toolsets. */
#define OTHER_DIRS "/opt/rh/*/root/usr/bin"

const char *host_compiler_take(const Toolchain *tools, Strings *flags)
{
    const CommandLine line = flags_parse(tools->arena, "nvcc", flags);
    const Argument *option = command_find(&line, OPT_HOST_COMPILER);
    const char *variable = getenv("CUDAHOSTCXX");
    if (option) {
        *flags = flags_without(tools->arena, &line, OPT_HOST_COMPILER);
        return option->value;
    }
    if (variable && *variable)
        return variable;
    return tools->request->host ? str_format(tools->arena, "%s-g++", tools->request->host) : NULL;
}

static int compare_newest_first(const void *a, const void *b)
{
    return strverscmp(path_base(*(const char *const *)b), path_base(*(const char *const *)a));
}

Strings host_compilers_installed(const Toolchain *tools)
{
    Arena *arena = tools->arena;
    const char *search = getenv("PATH"), *host = tools->request->host;
    Strings dirs = str_split(arena, search ? search : "", ":"), compilers = {0};
    const Strings others = file_glob(arena, OTHER_DIRS);
    strings_append(arena, &dirs, &others);
    Strings seen = {0};
    array_each (pattern, patterns) {
        vec_each (dir, &dirs) {
            Strings found = file_glob_under(
                arena, *dir, host ? str_format(arena, "%s-%s", host, *pattern) : *pattern);
            vec_sort(&found, compare_newest_first);
            vec_each (path, &found) {
                const char *real = path_real(arena, *path);
                if (real && !strings_contain(&seen, real)) {
                    vec_push(arena, &seen, real);
                    vec_push(arena, &compilers, *path);
                }
            }
        }
    }
    return compilers;
}
