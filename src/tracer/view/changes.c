/*
 * Copies real files into the upper directory when they are first changed, and implements removing,
 * renaming and linking there.
 */
#include "tracer/view/changes.h"

#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MAX_TRANSFER_SIZE = 1 << 30 };

static int error_of(long result)
{
    return result < 0 ? errno : 0;
}

/*
 * Returns 0 or an errno. Inside the build's trees the owner's permission is enough, because a tree
 * may belong to another user or be mounted read-only.
 */
static int check_writable(const Node *node)
{
    struct stat status;
    const int error = error_of(access(node_real_path(node), W_OK));
    return error && node->is_in_tree && stat(node_real_path(node), &status) == 0 &&
                   status.st_mode & S_IWUSR
               ? 0
               : error;
}

static int make_upper_dir(Node *dir)
{
    if (dir->is_private || dir->has_upper_dir)
        return 0;
    int error = make_upper_dir(dir->parent);
    error = error ? error : error_of(mkdir(dir->upper_path, S_IRWXU));
    dir->has_upper_dir = !error;
    return error;
}

int prepare_to_create_in(Node *dir)
{
    int error = check_writable(dir);
    if (error || (error = make_upper_dir(dir)) || dir->is_private)
        return error;
    dir->has_new_times = true;
    return error_of(utimensat(AT_FDCWD, dir->upper_path, NULL, 0));
}

int prepare_to_create(Node *node)
{
    if (node_exists(node))
        return EEXIST;
    const int error = node->parent->is_private ? 0 : prepare_to_create_in(node->parent);
    if (!error)
        node_make_private(node);
    return error;
}

static int copy_file(const Node *file, bool keeps_contents)
{
    const int from = keeps_contents ? open(file->path, O_RDONLY | O_CLOEXEC) : -1;
    if (keeps_contents && from < 0)
        return errno;
    const int to = open(file->upper_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR);
    ssize_t sent = to < 0 ? -1 : keeps_contents;
    while (sent > 0)
        sent = sendfile(to, from, NULL, MAX_TRANSFER_SIZE);
    const int error = error_of(sent);
    if (from >= 0)
        close(from);
    if (to >= 0)
        close(to);
    if (error)
        unlink(file->upper_path);
    return error;
}

static int copy_status(const Node *node, const struct stat *status)
{
    const struct timespec times[] = {status->st_atim, status->st_mtim};
    if (!S_ISLNK(status->st_mode) && chmod(node->upper_path, status->st_mode & ALLPERMS) != 0)
        return errno;
    return error_of(utimensat(AT_FDCWD, node->upper_path, times, AT_SYMLINK_NOFOLLOW));
}

static int copy_up(Overlay *overlay, Node *node, bool keeps_contents);

static int copy_dir(Overlay *overlay, Node *dir)
{
    int error = node_list(overlay, dir) ? make_upper_dir(dir) : errno;
    vec_each (child, &dir->children.entries)
        if (!error && node_exists(child->value))
            error = copy_up(overlay, child->value, true);
    return error;
}

/* Copies an existing node, and everything below it, into the upper directory. */
static int copy_up(Overlay *overlay, Node *node, bool keeps_contents)
{
    struct stat status;
    if (node->is_private)
        return 0;
    int error = error_of(lstat(node_real_path(node), &status));
    if (error || (error = make_upper_dir(node->parent)))
        return error;
    if (S_ISREG(status.st_mode))
        error = copy_file(node, keeps_contents);
    else if (S_ISDIR(status.st_mode))
        error = copy_dir(overlay, node);
    else if (S_ISLNK(status.st_mode))
        error =
            node_target(overlay, node) ? error_of(symlink(node->target, node->upper_path)) : errno;
    else
        error = error_of(mknod(node->upper_path, status.st_mode, status.st_rdev));
    if (error)
        return error;
    node_make_private(node);
    return copy_status(node, &status);
}

int prepare_to_write(Overlay *overlay, Node *file, bool truncates)
{
    const int error = file->is_private ? 0 : check_writable(file);
    return error ? error : copy_up(overlay, file, !truncates);
}

int prepare_to_change_status(Overlay *overlay, Node *node)
{
    struct stat status;
    const char *path = node_real_path(node);
    if (node->is_private || node->has_own_status)
        return 0;
    if (lstat(path, &status) != 0)
        return errno;
    if (!S_ISLNK(status.st_mode) && !node->is_in_tree && access(path, W_OK) != 0 &&
        (errno == EROFS || status.st_uid != geteuid()))
        return errno == EROFS ? EROFS : EPERM;
    if (!S_ISDIR(status.st_mode))
        return copy_up(overlay, node, true);
    const int error = make_upper_dir(node);
    node->has_own_status = !error;
    status.st_mtim.tv_nsec = node->has_new_times ? UTIME_OMIT : status.st_mtim.tv_nsec;
    return error ? error : copy_status(node, &status);
}

/*
 * Checks that a real file can be removed, or replaced by a rename. IS_DIR says whether the
 * operation expects a directory.
 */
static int check_removable(Overlay *overlay, Node *node, bool is_dir)
{
    if ((node_type(node) == DT_DIR) != is_dir)
        return is_dir ? ENOTDIR : EISDIR;
    if (is_dir && !node_list(overlay, node))
        return errno;
    vec_each (child, &node->children.entries)
        if (node_exists(child->value))
            return ENOTEMPTY;
    return 0;
}

int change_remove(Overlay *overlay, Node *node, bool is_dir)
{
    int error = node_exists(node) ? prepare_to_create_in(node->parent) : ENOENT;
    if (!error && !node->is_private)
        error = check_removable(overlay, node, is_dir);
    if (!error && (node->is_private || node->has_upper_dir))
        error = error_of(unlinkat(AT_FDCWD, node->upper_path, is_dir ? AT_REMOVEDIR : 0));
    if (!error)
        node_make_private(node);
    return error;
}

static int check_rename(Overlay *overlay, Node *from, Node *to, unsigned flags)
{
    if (!node_exists(from) || (flags & RENAME_EXCHANGE && !node_exists(to)))
        return ENOENT;
    if (flags & RENAME_NOREPLACE && node_exists(to))
        return EEXIST;
    if (from != to && (!*from->path || path_within(to->path, from->path)))
        return EINVAL;
    if (from != to && path_within(from->path, to->path))
        return flags & RENAME_EXCHANGE ? EINVAL : ENOTEMPTY;
    int error = prepare_to_create_in(from->parent);
    if (error || (error = prepare_to_create_in(to->parent)))
        return error;
    return from == to || to->is_private || !node_exists(to) || flags & RENAME_EXCHANGE
               ? 0
               : check_removable(overlay, to, node_type(from) == DT_DIR);
}

int change_rename(Overlay *overlay, Node *from, Node *to, unsigned flags)
{
    int error = check_rename(overlay, from, to, flags);
    if (error || from == to || (error = copy_up(overlay, from, true)))
        return error;
    if (flags & RENAME_EXCHANGE && (error = copy_up(overlay, to, true)))
        return error;
    if (syscall(SYS_renameat2, AT_FDCWD, from->upper_path, AT_FDCWD, to->upper_path,
                flags & RENAME_EXCHANGE) != 0)
        return errno;
    node_make_private(from);
    node_make_private(to);
    return 0;
}

/* A hard link to a real file would be a way to write it, so the link is to a copy. */
int change_link(Overlay *overlay, Node *from, Node *to)
{
    int error = !node_exists(from)          ? ENOENT
                : node_type(from) == DT_DIR ? EPERM
                                            : prepare_to_create(to);
    if (error || (error = copy_up(overlay, from, true)))
        return error;
    return error_of(link(from->upper_path, to->upper_path));
}
