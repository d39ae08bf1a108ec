#include "system/search_path.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"

enum { DEEPEST_INCLUDE = 4 };

bool compiler_library_dirs(const Context *context, Strings compiler, Strings *dirs, Error *error)
{
    Arena *arena = context->arena;
    Strings argv = strings_from(arena, compiler.at, compiler.len);
    vec_push(arena, &argv, "-print-search-dirs");
    const char *output = process_output(context, arena, argv, error);
    if (!output)
        return false;
    const Strings lines = str_split(arena, output, "\n");
    vec_each (line, &lines) {
        const char *list = str_after(*line, "libraries: ");
        const Strings named = str_split(arena, list ? list + (*list == '=') : "", ":");
        vec_each (dir, &named) {
            const char *real = path_real(arena, *dir);
            if (real)
                strings_add_once(arena, dirs, real);
        }
    }
    return true;
}

static void read_configuration(Arena *arena, const char *sysroot, const char *file, int depth,
                               Strings *dirs)
{
    Error ignored; /* like ldconfig, go on without a file that cannot be read */
    const char *text = file_read_text(arena, file, &ignored);
    const Strings lines = str_split(arena, text ? text : "", "\n");
    vec_each (line, &lines) {
        const char *entry = str_trim(arena, str_slice(arena, *line, strcspn(*line, "#")));
        const Strings words = str_split(arena, entry, " \t");
        if (*entry == '/')
            strings_add_once(arena, dirs, path_normalize(arena, entry));
        if (!words.len || !str_eq(words.at[0], "include") || depth == DEEPEST_INCLUDE)
            continue;
        for (size_t i = 1; i < words.len; i++) {
            const char *pattern = words.at[i];
            const Strings included = file_glob(
                arena, *pattern == '/' ? str_format(arena, "%s%s", sysroot, pattern)
                                       : path_join(arena, path_dir(arena, file), pattern));
            vec_each (other, &included)
                read_configuration(arena, sysroot, *other, depth + 1, dirs);
        }
    }
}

Strings configured_library_dirs(Arena *arena, const char *sysroot)
{
    Strings dirs = {0};
    read_configuration(arena, sysroot, str_format(arena, "%s/etc/ld.so.conf", sysroot), 0, &dirs);
    return dirs;
}
