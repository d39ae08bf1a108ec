/*
 * Saves and restores a view. The saved directory contains "files", which was the upper directory,
 * and "private", which lists the private paths, including those of deleted files.
 */
#include "tracer/view/saved.h"

#include "base/file.h"
#include "base/path.h"
#include "base/walk.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* Lists the topmost private paths. A deleted file is listed only if it hides a real one. */
static void list_private(const Overlay *overlay, const Node *dir, Buffer *paths)
{
    struct stat status;
    vec_each (entry, &dir->children.entries) {
        const Node *node = entry->value;
        if (!node->is_private)
            list_private(overlay, node, paths);
        else if (!str_eq(node->path, overlay->upper_dir) &&
                 (lstat(node->upper_path, &status) == 0 || lstat(node->path, &status) == 0))
            buffer_add(overlay->arena, paths, node->path, strlen(node->path) + 1);
    }
}

void overlay_save(const Overlay *overlay, const char *dir)
{
    Arena *arena = overlay->arena;
    const char *files = path_join(arena, dir, "files"), *list = path_join(arena, dir, "private");
    Buffer paths = {0};
    Error ignored; /* overlay_restore() then fails */
    list_private(overlay, overlay->root, &paths);
    buffer_add(arena, &paths, "", 1);
    unlink(list);
    dir_remove(files);
    if (rename(overlay->upper_dir, files) == 0 &&
        !file_write_bytes(list, paths.at, paths.len, &ignored))
        unlink(list);
}

typedef struct {
    Arena *arena;
    const char *from, *to;
    Strings dirs; /* the directories, whose mode and times are set after they are filled */
    int error;    /* an errno, or 0 */
} TreeCopy;

static bool copy_status(const char *from, const char *to)
{
    struct stat status;
    return lstat(from, &status) == 0 &&
           (S_ISLNK(status.st_mode) || chmod(to, status.st_mode & ALLPERMS) == 0) &&
           utimensat(AT_FDCWD, to, (struct timespec[]){status.st_atim, status.st_mtim},
                     AT_SYMLINK_NOFOLLOW) == 0;
}

static const char *destination(const TreeCopy *copy, const char *path)
{
    return str_format(copy->arena, "%s%s", copy->to, path + strlen(copy->from));
}

static bool copy_file(const char *from, const char *to)
{
    Error ignored;
    Arena *mapping = arena_create();
    const bool is_copied = file_copy(mapping, from, to, &ignored);
    arena_destroy(mapping);
    return is_copied;
}

static WalkStep copy_entry(const WalkEntry *entry, void *data)
{
    TreeCopy *copy = data;
    const char *to = destination(copy, entry->path);
    char target[PATH_MAX] = "";
    bool is_copied = entry->kind == WALK_SPECIAL;
    if (entry->kind == WALK_DIR) {
        is_copied = mkdir(to, S_IRWXU) == 0;
        vec_push(copy->arena, &copy->dirs, entry->path);
    } else if (entry->kind == WALK_SYMLINK) {
        is_copied = readlink(entry->path, target, sizeof target - 1) > 0 &&
                    symlink(target, to) == 0 && copy_status(entry->path, to);
    } else if (entry->kind == WALK_FILE) {
        is_copied = copy_file(entry->path, to) && copy_status(entry->path, to);
    }
    copy->error = is_copied ? 0 : errno;
    return is_copied ? WALK_ON : WALK_STOP;
}

static void mark_private(Overlay *overlay, const char *path)
{
    const Strings names = str_split(overlay->arena, path, "/");
    Node *node = overlay->root;
    vec_each (name, &names)
        node = node_child(overlay, node, *name, strlen(*name));
    node_make_private(node);
}

/* A directory in the upper directory that is not private mirrors a real directory. */
static void mark_upper_dirs(Overlay *overlay, const TreeCopy *copy)
{
    vec_each (dir, &copy->dirs) {
        const Strings names = str_split(overlay->arena, *dir + strlen(copy->from), "/");
        Node *node = overlay->root;
        for (size_t i = 0; i < names.len && !node->is_private; i++)
            node = node_child(overlay, node, names.at[i], strlen(names.at[i]));
        node->has_upper_dir = !node->is_private;
        copy_status(*dir, destination(copy, *dir));
    }
}

bool overlay_restore(Overlay *overlay, const char *dir)
{
    Arena *arena = overlay->arena;
    Bytes list;
    Error ignored;
    if (!file_map(arena, path_join(arena, dir, "private"), &list, &ignored))
        return false;
    TreeCopy copy = {arena, path_join(arena, dir, "files"), .to = overlay->upper_dir};
    walk_tree(arena, copy.from, copy_entry, &copy);
    const Strings paths = strings_unpack(arena, (const char *)list.data, list.size - 1);
    vec_each (path, &paths)
        mark_private(overlay, *path);
    mark_upper_dirs(overlay, &copy);
    errno = copy.error;
    return !copy.error;
}
