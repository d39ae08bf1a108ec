#include "system/host_compilers.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"

#include <stdlib.h>

static const char *const patterns[] = {"g++-[0-9]*", "g++", "clang++-[0-9]*", "clang++"};

/* Red Hat's toolsets, which are searched after PATH. */
#define OTHER_DIRS "/opt/rh/*/root/usr/bin"

static int compare_newest_first(const void *a, const void *b)
{
    return strverscmp(path_base(*(const char *const *)b), path_base(*(const char *const *)a));
}

Strings host_compilers_installed(Arena *arena, const char *host)
{
    const char *search = getenv("PATH");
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

/* HEADER is crt/host_config.h, which has the toolkit's own version check and needs no nvcc. */
static bool is_accepted(const Context *context, const char *header, const char *compiler)
{
    Arena *arena = context->arena;
    Error ignored;
    return process_output(context, arena,
                          strings_of(arena, compiler, "-x", "c++", "-E", "-D__CUDACC__",
                                     "-D__CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__", header),
                          &ignored);
}

Strings host_compilers_accepted(const Context *context, const Toolkit *toolkit,
                                const Strings *compilers)
{
    Arena *arena = context->arena;
    Strings accepted = {0};
    vec_each (dir, &toolkit->include_dirs) {
        const char *header = path_join(arena, *dir, "crt/host_config.h");
        if (!path_is_file(header))
            continue;
        vec_each (compiler, compilers)
            if (is_accepted(context, header, *compiler))
                vec_push(arena, &accepted, *compiler);
        break;
    }
    return accepted;
}
