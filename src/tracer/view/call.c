/*
 * The steps that the handlers of system calls share: resolving a path argument, choosing the
 * outcome of the call, and recording the access.
 */
#include "tracer/view/call.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/syscall.h>

unsigned call_flags(const Call *call)
{
    return call->spec->flags == NO_ARGUMENT ? 0 : (unsigned)call->arguments[call->spec->flags];
}

static void lookup_failure(Lookup *lookup, int error)
{
    lookup->node = NULL;
    lookup->error = error;
    lookup->is_redirected = true;
}

void call_lookup_descriptor(Call *call, int descriptor, Lookup *lookup)
{
    char name[sizeof "fd/-2147483648"] = "cwd", path[PATH_MAX];
    Overlay *overlay = call->view->overlay;
    const pid_t pid = call->task->pid;
    if (descriptor != AT_FDCWD)
        snprintf(name, sizeof name, "fd/%d", descriptor);
    if (!proc_read_link(pid, name, path)) {
        lookup_failure(lookup, EBADF);
    } else if (*path == '/' && !str_ends(path, " (deleted)")) {
        overlay_lookup(overlay, NULL, path, &(LookupOptions){.pid = pid}, lookup);
    } else {
        *lookup = (Lookup){0};
        snprintf(lookup->rest, sizeof lookup->rest, "/proc/%d/%s", (int)pid, name);
    }
}

static void lookup_current_dir(Call *call, Lookup *lookup)
{
    ViewTask *task = call->task;
    if (task->dir && task->dir_changes == call->view->dir_changes) {
        lookup->node = task->dir;
        lookup->error = 0;
        lookup->is_redirected = task->is_dir_redirected;
        return;
    }
    call_lookup_descriptor(call, AT_FDCWD, lookup);
    task->dir = lookup->node;
    task->is_dir_redirected = lookup->is_redirected;
    task->dir_changes = call->view->dir_changes;
}

void call_lookup_path(Call *call, int dir, const char *path, bool follows_last, Lookup *lookup)
{
    char joined[2 * PATH_MAX];
    Node *from = NULL;
    bool starts_redirected = false;
    if (*path != '/') {
        if (dir == AT_FDCWD)
            lookup_current_dir(call, lookup);
        else
            call_lookup_descriptor(call, dir, lookup);
        if (lookup->error)
            return;
        from = lookup->node;
        starts_redirected = lookup->is_redirected;
        if (!from) {
            snprintf(joined, sizeof joined, "%s/%s", lookup->rest, path);
            path = joined;
        } else if (node_type(from) != DT_DIR) {
            lookup_failure(lookup, node_exists(from) ? ENOTDIR : ENOENT);
            return;
        }
    }
    const LookupOptions options = {call->task->pid, follows_last, call_note_lookup, call};
    overlay_lookup(call->view->overlay, from, path, &options, lookup);
    lookup->is_redirected |= starts_redirected;
}

static bool is_shared(const Call *call, const char *path)
{
    const char *dir = call->view->shared_dir;
    const char *rest = dir && call->task->is_own ? str_after(path, dir) : NULL;
    return rest && (!*rest || *rest == '/');
}

void call_lookup(Call *call, PathArguments where, bool follows_last, Lookup *lookup)
{
    char path[PATH_MAX] = "";
    const int dir = where.dir == NO_ARGUMENT ? AT_FDCWD : (int)call->arguments[where.dir];
    const uint64_t address = where.path == NO_ARGUMENT ? 0 : call->arguments[where.path];
    const int error = address ? tracee_read_path(call->task->pid, address, path) : 0;
    if (error == EPERM)
        call->limitation = "one of its programs does not allow its memory to be read";
    if (error) {
        lookup_failure(lookup, error);
    } else if (is_shared(call, path)) {
        lookup->node = NULL;
        lookup->error = 0;
        lookup->is_redirected = false;
        strcpy(lookup->rest, path);
    } else if (*path) {
        call_lookup_path(call, dir, path, follows_last, lookup);
    } else if (address ? call_flags(call) & AT_EMPTY_PATH : dir != AT_FDCWD) {
        call_lookup_descriptor(call, dir, lookup);
    } else {
        lookup_failure(lookup, address ? ENOENT : EFAULT);
    }
}

/* A trailing slash makes even lstat() follow a symlink, hence the second lookup. */
void call_lookup_to_read(Call *call, Lookup *lookup)
{
    const bool follows = !call->spec->keeps_symlink && !(call_flags(call) & AT_SYMLINK_NOFOLLOW);
    call_lookup(call, call->spec->first, follows, lookup);
    if (!follows && lookup->node && lookup->ends_in_slash)
        call_lookup(call, call->spec->first, true, lookup);
}

CallOutcome call_answer(Call *call, long result)
{
    call->task->result = result;
    return CALL_ANSWERED;
}

CallOutcome call_fail(Call *call, int error)
{
    if (error == ENOSPC || error == EDQUOT)
        call->limitation = "there is no disk space left under TMPDIR";
    return call_answer(call, -error);
}

CallOutcome call_refuse(Call *call, int error, const char *limitation)
{
    call->limitation = limitation;
    return call_answer(call, -error);
}

CallOutcome call_redirect(Call *call, int index, const char *path)
{
    const size_t size = strlen(path) + 1;
    if (size > PATH_MAX)
        return call_refuse(call, ENAMETOOLONG, "a path is too long to be put under TMPDIR");
    if (call->task->redirected_path) {
        memcpy(call->task->redirected_path, path, size);
        return CALL_CHANGED;
    }
    call->arguments[index] = tracee_push(call->task->pid, &call->task->call, path, size);
    return call->arguments[index]
               ? CALL_CHANGED
               : call_refuse(call, ENOMEM, "one of its programs has too small a stack");
}

CallOutcome call_pass(Call *call, const Lookup *lookup)
{
    Node *node = lookup->node;
    if (!lookup->is_redirected)
        return CALL_UNCHANGED;
    if (lookup->error || (node && !node_exists(node)))
        return call_fail(call, lookup->error ? lookup->error : ENOENT);
    if (node && lookup->ends_in_slash && node_type(node) != DT_DIR && node_type(node) != DT_LNK)
        return call_fail(call, ENOTDIR);
    return call_redirect(call, call->spec->first.path, node ? node_real_path(node) : lookup->rest);
}

bool call_blocks_stand_in(Call *call, Node *node)
{
    StandInNumbers *refused = &call->view->refused_stand_ins;
    const size_t before = refused->len;
    if (node && node->is_private && node_type(node) == DT_REG)
        stand_ins_in(call->view->overlay->arena, node->upper_path, refused);
    if (refused->len > before)
        call->limitation = "it needs the code of a unit that was not compiled";
    return refused->len > before;
}

void call_note_lookup(void *data, Node *node)
{
    const Call *call = data;
    provenance_note_lookup(&call->view->provenance, call->task->recipe, node);
    if (call->task->recording)
        recording_add_input(call->task->recording, node);
    if (call->task->is_watching && call->task->call.number != SYS_openat)
        watch_add(&call->view->watch, call->view->overlay, node, call->task->recipe);
}

/*
 * Reads by make and by cuda-probe do not count. Make only compares times, and cuda-probe only
 * stores and copies the output of compiles.
 */
void call_note_reading(const Call *call, Node *node)
{
    if (node && !call->task->is_build_tool && !call->task->is_own)
        provenance_note_reading(call->task->recipe, node);
}

void call_note_output(const Call *call, Node *node)
{
    node_note_change(node);
    node->writer = call->task->recipe;
    if (call->task->recording)
        recording_add_output(call->task->recording, node);
}
