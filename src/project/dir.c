/* Small queries about a directory and the files in it. */
#include "project/dir.h"

#include "base/file.h"
#include "base/path.h"

#include <errno.h>

const char *dir_resolve(Arena *arena, const char *dir, Error *error)
{
    const char *real = path_real(arena, dir);
    if (real && path_is_dir(real))
        return real;
    if (real)
        error_set(error, "%s is not a directory; if it is a tarball, unpack it first", dir);
    else
        error_set(error, "%s: %s", dir, strerror(errno));
    return NULL;
}

bool dir_has_file(Arena *arena, const char *dir, const char *names)
{
    const Strings list = str_split(arena, names, " ");
    vec_each (name, &list)
        if (path_is_file(path_join(arena, dir, *name)))
            return true;
    return false;
}

const char *dir_read_file(Arena *arena, const char *dir, const char *name)
{
    Error ignored;
    return file_read_text(arena, path_join(arena, dir, name), &ignored);
}

const char *dir_read_value(Arena *arena, const char *dir, const char *name, const char *lead)
{
    const char *text = dir_read_file(arena, dir, name);
    const char *found = text ? strstr(text, lead) : NULL;
    return found ? str_slice(arena, found + strlen(lead), strcspn(found + strlen(lead), "\n"))
                 : NULL;
}
