/*
 * Resolves paths in the overlay. The kernel cannot do that, because a real symlink may lead to a
 * private file and a private symlink to a real file. So a path is followed here one component at a
 * time. What is learnt about the real file system is cached for the life of the view.
 */
#include "tracer/view/overlay.h"

#include "base/path.h"
#include "tracer/tracee.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_SYMLINKS = 40 }; /* as in Linux */

Node *node_child(Overlay *overlay, Node *dir, const char *name, size_t length)
{
    const MapEntry *known = map_find(&dir->children, name, length);
    if (known)
        return known->value;
    const char *upper_path =
        str_format(overlay->arena, "%s/%.*s", dir->upper_path, (int)length, name);
    Node *child = arena_new(overlay->arena, Node);
    *child = (Node){dir, upper_path, upper_path + strlen(overlay->upper_dir),
                    .is_private = dir->is_private, .is_in_tree = dir->is_in_tree};
    map_put(overlay->arena, &dir->children, path_base(upper_path), child);
    return child;
}

Overlay *overlay_create(Arena *arena, const char *upper_dir, const Strings *tree_dirs)
{
    Overlay *overlay = arena_new(arena, Overlay);
    Node *root = arena_new(arena, Node);
    *root = (Node){root, upper_dir, "", .type = DT_DIR, .has_upper_dir = true};
    *overlay = (Overlay){arena, root, upper_dir};
    Lookup lookup;
    vec_each (dir, tree_dirs) {
        overlay_lookup(overlay, root, *dir, &(LookupOptions){0}, &lookup);
        if (lookup.node)
            lookup.node->is_in_tree = true;
    }
    /* Hide the upper directory from the view, or a walk of TMPDIR would never end. */
    overlay_lookup(overlay, root, upper_dir + 1, &(LookupOptions){0}, &lookup);
    if (lookup.node)
        node_make_private(lookup.node);
    return overlay;
}

const char *node_real_path(const Node *node)
{
    return node->is_private || node->has_own_status ? node->upper_path
           : *node->path                            ? node->path
                                                    : "/";
}

unsigned char node_type(Node *node)
{
    struct stat status;
    if (node->type != DT_UNKNOWN)
        return node->type;
    if (lstat(node_real_path(node), &status) == 0) {
        node->inode = status.st_ino;
        return node->type = (unsigned char)IFTODT(status.st_mode);
    }
    if (errno != ENOENT)
        return DT_UNKNOWN;
    /* Absence is not cached for a private file, which a process may be creating, nor in /dev. */
    if (!node->is_private && !str_starts(node->path, "/dev/"))
        node->type = DT_ABSENT;
    return DT_ABSENT;
}

bool node_exists(Node *node)
{
    return node_type(node) != DT_ABSENT;
}

const char *node_target(Overlay *overlay, Node *symlink)
{
    char target[PATH_MAX];
    const ssize_t length =
        symlink->target ? 0 : readlink(node_real_path(symlink), target, sizeof target);
    if (length > 0)
        symlink->target = str_slice(overlay->arena, target, (size_t)length);
    return symlink->target;
}

bool node_list(Overlay *overlay, Node *dir)
{
    if (dir->is_listed)
        return true;
    DIR *stream = opendir(*dir->path ? dir->path : "/");
    if (!stream)
        return false;
    for (const struct dirent *entry; (entry = readdir(stream));) {
        if (str_among(entry->d_name, ". .."))
            continue;
        Node *child = node_child(overlay, dir, entry->d_name, strlen(entry->d_name));
        if (!child->is_private) {
            child->type = entry->d_type;
            child->inode = entry->d_ino;
        }
    }
    closedir(stream);
    return dir->is_listed = true;
}

void node_note_change(Node *node)
{
    if (!node->is_watched)
        return;
    node->is_watched = false;
    while (node->parent != node)
        node = node->parent;
    node->has_watched_change = true;
}

void node_make_private(Node *node)
{
    node_note_change(node);
    *node = (Node){node->parent,
                   node->upper_path,
                   node->path,
                   .is_private = true,
                   .is_examined = node->is_examined,
                   .writer = node->writer};
}

const char *overlay_shown_path(const Overlay *overlay, const char *real_path)
{
    const char *rest = str_after(real_path, overlay->upper_dir);
    return !rest || (*rest && *rest != '/') ? real_path : *rest ? rest : "/";
}

typedef struct {
    Overlay *overlay;
    const LookupOptions *options;
    Lookup *lookup;
    Node *at;
    const char *rest; /* the part of the path that remains */
    unsigned symlinks;
} Walk;

/* Follows a symlink by prepending its target, START, to the rest. Returns false on an error. */
static bool continue_with(Walk *walk, const char *start)
{
    Lookup *lookup = walk->lookup;
    const char *shown = overlay_shown_path(walk->overlay, start);
    const size_t length = strlen(shown), rest_size = strlen(walk->rest) + 1;
    lookup->error = ++walk->symlinks > MAX_SYMLINKS            ? ELOOP
                    : length + rest_size > sizeof lookup->rest ? ENAMETOOLONG
                                                               : 0;
    if (lookup->error)
        return false;
    memmove(lookup->rest + length, walk->rest, rest_size);
    memcpy(lookup->rest, shown, length); /* NOLINT(bugprone-not-null-terminated-result) */
    walk->rest = lookup->rest;
    lookup->is_redirected |= shown != start;
    if (*shown == '/')
        walk->at = walk->overlay->root;
    return true;
}

/* Returns the length of the "/cwd", "/exe", "/root" or "/fd/N" that starts TEXT, or 0. */
static size_t magic_link_length(const char *text)
{
    const char *number = str_after(text, "/fd/");
    if (number)
        return *number && *number != '/' ? (size_t)(number - text) + strcspn(number, "/") : 0;
    const size_t length = *text ? 1 + strcspn(text + 1, "/") : 0;
    return str_starts(text, "/cwd") || str_starts(text, "/exe") || str_starts(text, "/root")
               ? length
               : 0;
}

/*
 * Follows a magic link in /proc/PID back into the overlay. For any other path in /proc, leaves the
 * path in lookup->rest for the kernel, and returns false.
 */
static bool enter_proc(Walk *walk)
{
    char name[PATH_MAX], target[PATH_MAX];
    const char *process = walk->rest + strspn(walk->rest, "/");
    const char *after = process + strcspn(process, "/");
    const bool is_self = str_starts(process, "self") || str_starts(process, "thread-self");
    const pid_t pid = is_self ? walk->options->pid : (pid_t)strtol(process, NULL, 10);
    const size_t length = pid ? magic_link_length(after) : 0;
    snprintf(name, sizeof name, "%.*s", (int)length, after);
    if (length && (after[length] || walk->options->follows_last) &&
        proc_read_link(pid, name + 1, target) && *target == '/' &&
        !str_ends(target, " (deleted)")) {
        walk->rest = after + length;
        return continue_with(walk, target);
    }
    if (pid)
        snprintf(name, sizeof name, "/proc/%d%s", (int)pid, after);
    else
        snprintf(name, sizeof name, "/proc/%s", process);
    strcpy(walk->lookup->rest, name);
    return false;
}

static void visit(const Walk *walk, Node *node)
{
    if (walk->options->visit)
        walk->options->visit(walk->options->data, node);
}

/* Follows one component of the path. Returns false if the walk ends in an error. */
static bool take_name(Walk *walk, const char *name, size_t length)
{
    Lookup *lookup = walk->lookup;
    const bool is_last = !walk->rest[strspn(walk->rest, "/")];
    lookup->ends_in_slash = is_last && *walk->rest;
    lookup->ends_in_dots = length <= 2 && strspn(name, ".") >= length;
    if (lookup->ends_in_dots) {
        walk->at = length == 2 ? walk->at->parent : walk->at;
        return true;
    }
    Node *node = node_child(walk->overlay, walk->at, name, length);
    const unsigned char type = node_type(node);
    lookup->is_redirected |= node->is_private;
    if (type == DT_LNK && (!is_last || walk->options->follows_last)) {
        const char *target = node_target(walk->overlay, node);
        visit(walk, node);
        lookup->error = target ? 0 : errno;
        return target && continue_with(walk, target);
    }
    walk->at = node;
    lookup->error = type == DT_UNKNOWN          ? errno
                    : is_last || type == DT_DIR ? 0
                    : type == DT_ABSENT         ? ENOENT
                                                : ENOTDIR;
    if (lookup->error)
        visit(walk, node);
    return !lookup->error;
}

void overlay_lookup(Overlay *overlay, Node *from, const char *path, const LookupOptions *options,
                    Lookup *lookup)
{
    Walk walk = {overlay, options, lookup, *path == '/' ? overlay->root : from,
                 .rest = overlay_shown_path(overlay, path)};
    lookup->node = NULL;
    lookup->error = 0;
    lookup->is_redirected = walk.rest != path;
    lookup->ends_in_slash = lookup->ends_in_dots = false;
    for (;;) {
        const char *name = walk.rest + strspn(walk.rest, "/");
        if (!*name)
            break;
        if (str_eq(walk.at->path, "/proc")) {
            if (!enter_proc(&walk))
                return;
            continue;
        }
        walk.rest = name + strcspn(name, "/");
        if (!take_name(&walk, name, (size_t)(walk.rest - name)))
            return;
    }
    lookup->node = walk.at;
    lookup->is_redirected |= walk.at->has_own_status;
    visit(&walk, walk.at);
}
