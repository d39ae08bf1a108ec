/*
 * Handles the system calls that may change a file. Each handler resolves the path, has changes.c
 * prepare or make the change in the upper directory, and then redirects or answers the call.
 */
#include "tracer/view/writing.h"

#include "base/path.h"
#include "tracer/view/changes.h"

#include <errno.h>
#include <fcntl.h>
#include <stddef.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

#define CHANGES_THE_SYSTEM "it writes to a disk or to a setting of the kernel"

/* Handles a LOOKUP without a node: it failed, or it leads into /proc or the shared directory. */
static CallOutcome pass_without_node(Call *call, const Lookup *lookup)
{
    if (lookup->error)
        return call_fail(call, lookup->error);
    return name_matches(lookup->rest, "/proc/[!0-9]* */../* /proc/*/task/*/[cfr]* */map_files/*")
               ? call_refuse(call, EACCES, CHANGES_THE_SYSTEM)
               : call_pass(call, lookup);
}

/* Redirects the call to NODE's upper path, unless preparing NODE failed with ERROR. */
static CallOutcome pass_to_upper(Call *call, Node *node, int error)
{
    if (error)
        return call_fail(call, error);
    call_note_output(call, node);
    return call_redirect(call, call->spec->first.path, node->upper_path);
}

static CallOutcome open_to_write(Call *call, const Lookup *lookup, unsigned flags)
{
    Node *node = lookup->node;
    if (!node)
        return pass_without_node(call, lookup);
    if (str_starts(node->path, "/sys/") || node_type(node) == DT_BLK)
        return call_refuse(call, EACCES, CHANGES_THE_SYSTEM);
    if (!node_exists(node))
        return pass_to_upper(call, node,
                             !(flags & O_CREAT)      ? ENOENT
                             : lookup->ends_in_slash ? EISDIR
                                                     : prepare_to_create(node));
    if (flags & O_CREAT && flags & O_EXCL)
        return call_fail(call, EEXIST);
    if (node->type == DT_DIR && (flags & O_TMPFILE) == O_TMPFILE)
        return pass_to_upper(call, node, prepare_to_create_in(node));
    if (node->type != DT_REG)
        return call_pass(call, lookup);
    return pass_to_upper(call, node,
                         lookup->ends_in_slash
                             ? ENOTDIR
                             : prepare_to_write(call->view->overlay, node, flags & O_TRUNC));
}

CallOutcome handle_open(Call *call)
{
    Lookup lookup;
    const bool is_creat = call->spec->flags == NO_ARGUMENT;
    const unsigned flags = is_creat ? O_WRONLY | O_CREAT | O_TRUNC : call_flags(call);
    const bool is_exclusive = flags & O_CREAT && flags & O_EXCL;
    call_lookup(call, call->spec->first, !(flags & O_NOFOLLOW) && !is_exclusive, &lookup);
    if (lookup.node && lookup.ends_in_slash && !is_exclusive)
        call_lookup(call, call->spec->first, true, &lookup);
    if (flags & O_PATH || !(flags & (O_ACCMODE | O_CREAT | O_TRUNC))) {
        call_note_reading(call, lookup.node);
        return call->task->needs_real_code && !(flags & O_PATH) &&
                       call_blocks_stand_in(call, lookup.node)
                   ? call_fail(call, EACCES)
                   : call_pass(call, &lookup);
    }
    /* Another process could create a symlink to a real file there before the kernel opens it. */
    if (lookup.node && !is_creat)
        call->arguments[call->spec->flags] |= O_NOFOLLOW;
    return open_to_write(call, &lookup, flags);
}

CallOutcome handle_truncate(Call *call)
{
    Lookup lookup;
    call_lookup(call, call->spec->first, true, &lookup);
    return open_to_write(call, &lookup, O_WRONLY);
}

CallOutcome handle_create(Call *call)
{
    Lookup lookup;
    call_lookup(call, call->spec->first, false, &lookup);
    return lookup.node ? pass_to_upper(call, lookup.node, prepare_to_create(lookup.node))
                       : pass_without_node(call, &lookup);
}

/* Turns a call on a descriptor into the same call on PATH. */
static CallOutcome change_by_path(Call *call, const char *path)
{
    uint64_t *arguments = call->arguments;
    long *number = &call->task->call.number;
    if (*number == SYS_fsetxattr || *number == SYS_fremovexattr) {
        *number = *number == SYS_fsetxattr ? SYS_setxattr : SYS_removexattr;
        return call_redirect(call, 0, path);
    }
    *number = *number == SYS_fchmod ? SYS_fchmodat : SYS_fchownat;
    arguments[4] = 0;
    arguments[3] = arguments[2];
    arguments[2] = arguments[1];
    return call_redirect(call, 1, path);
}

CallOutcome handle_change_status(Call *call)
{
    Lookup lookup;
    const bool follows = !call->spec->keeps_symlink && !(call_flags(call) & AT_SYMLINK_NOFOLLOW);
    call_lookup(call, call->spec->first, follows, &lookup);
    Node *node = lookup.node;
    if (!node)
        return pass_without_node(call, &lookup);
    const unsigned char type = node_type(node);
    if (!node->is_private && (type == DT_CHR || type == DT_BLK || type == DT_SOCK))
        /* a device or socket cannot be copied, so the change is ignored */
        return call_answer(call, 0);
    const int error = prepare_to_change_status(call->view->overlay, node);
    if (error || call->spec->first.path != NO_ARGUMENT)
        return pass_to_upper(call, node, error);
    call_note_output(call, node);
    return change_by_path(call, node->upper_path);
}

static CallOutcome remove_path(Call *call, bool is_dir)
{
    Lookup lookup;
    call_lookup(call, call->spec->first, false, &lookup);
    if (!lookup.node)
        return pass_without_node(call, &lookup);
    if (lookup.ends_in_dots || !*lookup.node->path)
        return call_fail(call, is_dir ? EINVAL : EISDIR);
    if (lookup.ends_in_slash && node_exists(lookup.node) && lookup.node->type != DT_DIR)
        return call_fail(call, ENOTDIR);
    call->view->dir_changes += is_dir;
    if (node_exists(lookup.node))
        call_note_output(call, lookup.node);
    return call_fail(call, change_remove(call->view->overlay, lookup.node, is_dir));
}

CallOutcome handle_unlink(Call *call)
{
    return remove_path(call, call_flags(call) & AT_REMOVEDIR);
}

CallOutcome handle_rmdir(Call *call)
{
    return remove_path(call, true);
}

CallOutcome handle_rename(Call *call)
{
    Lookup from, to;
    call_lookup(call, call->spec->first, false, &from);
    call_lookup(call, call->spec->second, false, &to);
    if (from.error || to.error)
        return call_fail(call, from.error ? from.error : to.error);
    if (!from.node || !to.node)
        return from.node || to.node ? call_fail(call, EXDEV) : pass_without_node(call, &to);
    if (from.ends_in_dots || to.ends_in_dots)
        return call_fail(call, EBUSY);
    const bool is_dir = node_type(from.node) == DT_DIR;
    if ((from.ends_in_slash || to.ends_in_slash) && !is_dir && node_exists(from.node))
        return call_fail(call, ENOTDIR);
    call->view->dir_changes += is_dir;
    call_note_reading(call, from.node);
    call_note_output(call, from.node);
    call_note_output(call, to.node);
    return call_fail(call,
                     change_rename(call->view->overlay, from.node, to.node, call_flags(call)));
}

CallOutcome handle_link(Call *call)
{
    Lookup from, to;
    call_lookup(call, call->spec->first, call_flags(call) & AT_SYMLINK_FOLLOW, &from);
    call_lookup(call, call->spec->second, false, &to);
    if (from.error || !to.node)
        return call_fail(call, from.error ? from.error : to.error ? to.error : EXDEV);
    call_note_reading(call, from.node);
    call_note_output(call, to.node);
    if (from.node)
        return call_fail(call, change_link(call->view->overlay, from.node, to.node));
    /* This gives a name to a file that was opened with O_TMPFILE. */
    const int error = prepare_to_create(to.node);
    if (!error &&
        linkat(AT_FDCWD, from.rest, AT_FDCWD, to.node->upper_path, AT_SYMLINK_FOLLOW) != 0)
        return call_fail(call, errno);
    return call_fail(call, error);
}

/* Resolves the path of a Unix socket. Returns false if the call's address is not a path. */
static bool lookup_socket(Call *call, bool follows, Lookup *lookup)
{
    struct sockaddr_un address = {0};
    char path[sizeof address.sun_path + 1] = "";
    const size_t size = (unsigned)call->arguments[2];
    if (size > sizeof address ||
        !tracee_read(call->task->pid, call->arguments[1], &address, size) ||
        address.sun_family != AF_UNIX || !*address.sun_path)
        return false;
    memcpy(path, address.sun_path, sizeof address.sun_path);
    call_lookup_path(call, AT_FDCWD, path, follows, lookup);
    return true;
}

static CallOutcome redirect_socket(Call *call, const char *path)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (strlen(path) >= sizeof address.sun_path)
        return call_refuse(call, ENAMETOOLONG,
                           "a socket's path is too long to be put under TMPDIR");
    strcpy(address.sun_path, path);
    call->arguments[1] = tracee_push(call->task->pid, &call->task->call, &address, sizeof address);
    call->arguments[2] = sizeof address;
    return CALL_CHANGED;
}

CallOutcome handle_bind(Call *call)
{
    Lookup lookup;
    if (!lookup_socket(call, false, &lookup))
        return CALL_UNCHANGED;
    const int error = lookup.node    ? prepare_to_create(lookup.node)
                      : lookup.error ? lookup.error
                                     : EACCES;
    return error ? call_fail(call, error == EEXIST ? EADDRINUSE : error)
                 : redirect_socket(call, lookup.node->upper_path);
}

CallOutcome handle_connect(Call *call)
{
    Lookup lookup;
    if (!lookup_socket(call, true, &lookup) || !lookup.is_redirected)
        return CALL_UNCHANGED;
    return lookup.error
               ? call_fail(call, lookup.error)
               : redirect_socket(call, lookup.node ? node_real_path(lookup.node) : lookup.rest);
}
