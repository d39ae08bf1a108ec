#include "system/search_path.h"

#include "base/path.h"
#include "base/process.h"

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
