#include "resolve/root.h"

#include "base/path.h"

#include <errno.h>
#include <limits.h>
#include <unistd.h>

enum { MAX_SYMLINKS = 40 }; /* as in Linux */

Root *root_of_this_machine(Arena *arena)
{
    const char *current_dir = path_real(arena, ".");
    Root *root = arena_new(arena, Root);
    *root = (Root){.arena = arena, .current_dir = current_dir ? current_dir : "/", .sysroot = ""};
    return root;
}

static bool real_dir(Arena *arena, const char *role, const char *named, const char **real,
                     Error *error)
{
    *real = path_real(arena, named);
    if (!*real || !path_is_dir(*real))
        return fail(error, "%s %s: %s", role, named,
                    *real ? "is not a directory" : strerror(errno));
    return true;
}

Root *root_open(Arena *arena, const char *sysroot, const char *destdir, Error *error)
{
    Root *root = root_of_this_machine(arena);
    if ((sysroot && !real_dir(arena, "--sysroot", sysroot, &root->sysroot, error)) ||
        (destdir && !real_dir(arena, "--destdir", destdir, &root->destdir, error)))
        return NULL;
    if (str_eq(root->sysroot, "/"))
        root->sysroot = "";
    if (root->destdir && (str_eq(root->destdir, "/") || str_eq(root->destdir, root->sysroot)))
        root->destdir = NULL;
    root->is_destdir_named = root->destdir != NULL;
    return root;
}

void root_infer_destdir(Root *root, const char *destdir)
{
    root->destdir = destdir;
    root->resolved = (Map){0}; /* symlinks may resolve differently with a DESTDIR */
}

const char *root_place(const Root *root, const char *installed)
{
    return root->destdir ? str_format(root->arena, "%s%s", root->destdir, installed)
                         : root_place_in_system(root, installed);
}

const char *root_place_in_system(const Root *root, const char *installed)
{
    return *root->sysroot ? str_format(root->arena, "%s%s", root->sysroot, installed) : installed;
}

static bool is_staged(const Root *root, const char *path)
{
    return root->destdir && path_within(path, root->destdir);
}

static bool is_in_sysroot(const Root *root, const char *path)
{
    return *root->sysroot && path_within(path, root->sysroot);
}

const char *root_installed(const Root *root, const char *path)
{
    const char *rest = path + (is_staged(root, path)       ? strlen(root->destdir)
                               : is_in_sysroot(root, path) ? strlen(root->sysroot)
                                                           : 0);
    return *rest ? rest : "/";
}

bool root_is_unpacked(const Root *root, const char *path)
{
    return root->is_destdir_ours && is_staged(root, path);
}

const char *root_shown(const Root *root, const char *path)
{
    return root_is_unpacked(root, path) ? root_installed(root, path) : path;
}

static const char *find(Root *root, const char *path, unsigned links);

/* Resolves the component NAME in the real directory DIR. LINKS counts the symlinks so far. */
static const char *step(Root *root, const char *dir, const char *name, unsigned links)
{
    if (!*name || str_eq(name, "."))
        return dir;
    if (str_eq(name, ".."))
        return str_eq(root_installed(root, dir), "/") ? dir : path_dir(root->arena, dir);
    const char *path = path_join(root->arena, dir, name);
    char target[PATH_MAX];
    ssize_t length = readlink(path, target, sizeof target - 1);
    if (length < 0 && errno == EINVAL)
        return path;
    if (length < 0 && is_staged(root, dir)) /* the system's /lib may link to the staged /usr/lib */
        length = readlink(root_place_in_system(root, root_installed(root, path)), target,
                          sizeof target - 1);
    if (length < 0)
        return NULL;
    target[length] = '\0';
    if (*target == '/' && is_staged(root, dir))
        path = root_place(root, target);
    else if (*target == '/' && is_in_sysroot(root, dir))
        path = root_place_in_system(root, target);
    else
        path = path_join(root->arena, dir, target);
    return links < MAX_SYMLINKS ? find(root, path, links + 1) : NULL;
}

static const char *resolve(Root *root, const char *path, unsigned links)
{
    if (str_eq(path, "/"))
        return "/";
    const MapEntry *known = map_find(&root->resolved, path, strlen(path));
    if (known)
        return known->value;
    const char *key = str_copy(root->arena, path);
    map_put(root->arena, &root->resolved, key, NULL); /* makes a symlink loop resolve to NULL */
    const char *dir = resolve(root, path_dir(root->arena, path), links);
    const char *real = dir ? step(root, dir, path_base(path), links) : NULL;
    if (real)
        map_put(root->arena, &root->resolved, key, str_copy(root->arena, real));
    return real;
}

static const char *find(Root *root, const char *path, unsigned links)
{
    if (*path != '/' || strlen(path) >= PATH_MAX)
        return NULL;
    const char *real = resolve(root, path, links);
    if (real || !is_staged(root, path))
        return real;
    /*
     * Fall back to the system. A staged symlink may use ".." in a directory that the system lacks.
     */
    const char *installed = links ? path_normalize(root->arena, root_installed(root, path))
                                  : root_installed(root, path);
    return resolve(root, root_place_in_system(root, installed), links);
}

const char *root_find(Root *root, const char *path)
{
    return find(root, path, 0);
}

bool folder_is_for_libraries(const char *folder)
{
    return name_matches(path_base(folder), "lib lib32 lib64 libx32 *-linux-*");
}

const char *folder_prefix(Arena *arena, const char *folder)
{
    for (const char *dir = folder; !str_eq(dir, "/"); dir = path_dir(arena, dir))
        if (str_among(path_base(dir), "bin sbin lib lib32 lib64 libexec"))
            return path_dir(arena, dir);
    return folder;
}
