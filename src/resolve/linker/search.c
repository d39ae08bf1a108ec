#include "resolve/linker/search.h"

#include "base/path.h"

Strings library_file_names(Arena *arena, const char *name, Format format, bool static_only)
{
    if (*name == ':')
        return strings_of(arena, name + 1);
    Strings names = {0};
    if (!static_only)
        vec_push(arena, &names,
                 str_format(arena, "lib%s%s", name, format == FORMAT_COFF ? ".dll.a" : ".so"));
    vec_push(arena, &names, str_format(arena, "lib%s.a", name));
    if (format == FORMAT_COFF) {
        vec_push(arena, &names, str_format(arena, "%s.lib", name));
        vec_push(arena, &names, str_format(arena, "lib%s.lib", name));
    }
    return names;
}

const char *library_find(Arena *arena, const Strings *dirs, const char *name, bool static_only)
{
    const Strings files = library_file_names(arena, name, FORMAT_ELF, static_only);
    vec_each (dir, dirs) {
        vec_each (file, &files) {
            const char *path = path_join(arena, *dir, *file);
            if (path_is_file(path))
                return path;
        }
    }
    return NULL;
}
