#include "base/path.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

const char *path_base(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_extension(const char *path)
{
    const char *dot = strrchr(path_base(path), '.');
    return dot ? dot : path + strlen(path);
}

char *path_stem(Arena *arena, const char *path)
{
    const char *base = path_base(path);
    return str_slice(arena, base, (size_t)(path_extension(base) - base));
}

char *path_dir(Arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return str_copy(arena, ".");
    return str_slice(arena, path, slash == path ? 1 : (size_t)(slash - path));
}

char *path_join(Arena *arena, const char *dir, const char *name)
{
    const size_t dir_length = strlen(dir);
    if (name[0] == '/' || !dir_length)
        return str_copy(arena, name);
    char *path = arena_array(arena, char, dir_length + strlen(name) + 2);
    char *end = mempcpy(path, dir, dir_length);
    if (end[-1] != '/')
        *end++ = '/';
    memcpy(end, name, strlen(name) + 1);
    return path;
}

char *path_normalize(Arena *arena, const char *path)
{
    char *result = arena_array(arena, char, strlen(path) + 2);
    const bool absolute = path[0] == '/';
    char *const root = absolute ? stpcpy(result, "/") : result;
    char *end = root;
    size_t removable = 0; /* trailing components that ".." may cancel */
    for (size_t length; *(path += strspn(path, "/")); path += length) {
        length = strcspn(path, "/");
        const bool is_parent = length == 2 && str_starts(path, "..");
        if (is_parent && removable) {
            removable--;
            while (end > root && *--end != '/') {
            }
        } else if (!(length == 1 && *path == '.') && !(is_parent && absolute)) {
            removable += !is_parent;
            if (end > root)
                *end++ = '/';
            end = mempcpy(end, path, length);
        }
    }
    if (end == result)
        *end++ = '.';
    *end = '\0';
    return result;
}

char *path_from(Arena *arena, const char *dir, const char *name)
{
    return path_normalize(arena, path_join(arena, dir, name));
}

const char *path_within(const char *path, const char *dir)
{
    const char *rest = str_after(path, dir);
    if (!rest)
        return NULL;
    if (!*rest)
        return ".";
    if (str_ends(dir, "/"))
        return rest;
    return *rest == '/' ? rest + 1 : NULL;
}

char *path_relative(Arena *arena, const char *path, const char *dir)
{
    const Strings to = str_split(arena, path_from(arena, "/", path), "/");
    const Strings from = str_split(arena, path_from(arena, "/", dir), "/");
    size_t common = 0;
    while (common < to.len && common < from.len && str_eq(to.at[common], from.at[common]))
        common++;
    Strings steps = {0};
    for (size_t i = common; i < from.len; i++)
        vec_push(arena, &steps, "..");
    for (size_t i = common; i < to.len; i++)
        vec_push(arena, &steps, to.at[i]);
    return steps.len ? strings_join(arena, &steps, "/") : str_copy(arena, ".");
}

bool path_has_folder(const char *path, const char *patterns)
{
    char name[NAME_MAX + 1];
    for (size_t length; path[length = strcspn(path, "/")]; path += length + 1) {
        *stpncpy(name, path, length < NAME_MAX ? length : NAME_MAX) = '\0';
        if (name_matches(name, patterns))
            return true;
    }
    return false;
}

char *path_real(Arena *arena, const char *path)
{
    char real[PATH_MAX];
    return realpath(path, real) ? str_copy(arena, real) : NULL;
}

bool path_is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool path_is_dir(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool is_program(const char *path)
{
    return path_is_file(path) && access(path, X_OK) == 0;
}

int64_t path_modified(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0
               ? (int64_t)status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec
               : -1;
}

const char *path_find_program(Arena *arena, const char *name)
{
    return path_find_program_in(arena, name, getenv("PATH"), NULL);
}

const char *path_find_program_in(Arena *arena, const char *name, const char *search_path,
                                 const char *from)
{
    if (strchr(name, '/')) {
        const char *path = from ? path_join(arena, from, name) : name;
        return is_program(path) ? path : NULL;
    }
    char *rest = str_copy(arena, search_path ? search_path : "/usr/bin:/bin");
    for (const char *dir; (dir = strsep(&rest, ":"));) {
        const char *candidate = path_join(arena, *dir ? dir : ".", name);
        candidate = from ? path_join(arena, from, candidate) : candidate;
        if (is_program(candidate))
            return candidate;
    }
    return NULL;
}

static const char *member_start(const char *path)
{
    return str_ends(path, ")") ? strrchr(path, '(') : NULL;
}

const char *path_member(Arena *arena, const char *path)
{
    const char *open = member_start(path);
    return open ? str_slice(arena, open + 1, strlen(open) - strlen("()")) : path;
}

const char *path_without_member(Arena *arena, const char *path)
{
    const char *open = member_start(path);
    return open ? str_slice(arena, path, (size_t)(open - path)) : path;
}
