/*
 * Handles the system calls that only read. Most are passed on, with a new path if the file is
 * private. The tracer answers those whose result would reveal the upper directory or omit a private
 * file.
 */
#include "tracer/view/reading.h"

#include <errno.h>
#include <fcntl.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static void lookup_to_inspect(Call *call, Lookup *lookup)
{
    call_lookup_to_read(call, lookup);
    if (lookup->node && call->task->is_build_tool)
        lookup->node->is_examined = true;
    call_note_reading(call, lookup->node);
}

CallOutcome handle_inspect(Call *call)
{
    Lookup lookup;
    lookup_to_inspect(call, &lookup);
    return call_pass(call, &lookup);
}

static CallOutcome answer_with(Call *call, uint64_t address, const void *bytes, size_t size,
                               long result)
{
    return tracee_write(call->task->pid, address, bytes, size) ? call_answer(call, result)
                                                               : call_fail(call, EFAULT);
}

/*
 * Whether NODE is a real directory whose entries changed in the view. It keeps its real inode,
 * which find and rm compare, but takes its times from the upper directory.
 */
static bool has_mixed_status(const Node *node)
{
    return node && node->has_new_times && !node->has_own_status;
}

CallOutcome handle_stat(Call *call)
{
    Lookup lookup;
    struct stat real, upper;
    lookup_to_inspect(call, &lookup);
    if (!has_mixed_status(lookup.node) || stat(node_real_path(lookup.node), &real) != 0 ||
        stat(lookup.node->upper_path, &upper) != 0)
        return call_pass(call, &lookup);
    real.st_mtim = upper.st_mtim;
    real.st_ctim = upper.st_ctim;
    return answer_with(call, call->arguments[call->spec->first.path + 1], &real, sizeof real, 0);
}

CallOutcome handle_statx(Call *call)
{
    enum { MASK_ARGUMENT = 3, BUFFER_ARGUMENT = 4 };
    Lookup lookup;
    struct statx real, upper;
    const unsigned mask = (unsigned)call->arguments[MASK_ARGUMENT];
    lookup_to_inspect(call, &lookup);
    if (!has_mixed_status(lookup.node) ||
        statx(AT_FDCWD, node_real_path(lookup.node), 0, mask, &real) != 0 ||
        statx(AT_FDCWD, lookup.node->upper_path, 0, mask, &upper) != 0)
        return call_pass(call, &lookup);
    real.stx_mtime = upper.stx_mtime;
    real.stx_ctime = upper.stx_ctime;
    return answer_with(call, call->arguments[BUFFER_ARGUMENT], &real, sizeof real, 0);
}

CallOutcome handle_readlink(Call *call)
{
    char own_target[PATH_MAX] = "";
    Lookup lookup;
    Overlay *overlay = call->view->overlay;
    const uint64_t *after_path = call->arguments + call->spec->first.path + 1;
    call_lookup_to_read(call, &lookup);
    const char *target = own_target;
    if (!lookup.node && !lookup.error && readlink(lookup.rest, own_target, PATH_MAX - 1) > 0)
        target = overlay_shown_path(overlay, own_target);
    if (target == own_target)
        return call_pass(call, &lookup);
    const size_t length = MIN(strlen(target), after_path[1]);
    return answer_with(call, after_path[0], target, length, (long)length);
}

CallOutcome handle_chdir(Call *call)
{
    const CallOutcome outcome =
        call->spec->first.path == NO_ARGUMENT ? CALL_UNCHANGED : handle_inspect(call);
    call->task->changes_dir = outcome != CALL_ANSWERED;
    return call->task->changes_dir ? CALL_CHANGED : outcome;
}

CallOutcome handle_getcwd(Call *call)
{
    Lookup lookup;
    call_lookup_path(call, AT_FDCWD, ".", true, &lookup);
    if (!lookup.node || !lookup.is_redirected)
        return CALL_UNCHANGED;
    const char *path = *lookup.node->path ? lookup.node->path : "/";
    const size_t size = strlen(path) + 1;
    if (size > call->arguments[1])
        return call_fail(call, ERANGE);
    return answer_with(call, call->arguments[0], path, size, (long)size);
}

/*
 * A directory with private entries is listed from its nodes. The progress of a listing is kept in
 * the descriptor's file offset, as the kernel does, by turning the call into an lseek(). These
 * offsets start at FIRST_POSITION to tell them from the kernel's, so that the kernel finishes a
 * listing that began before the first change.
 */
enum { FIRST_POSITION = 0x7ace0000, MAX_ENTRIES = 1 << 24, DOT_ENTRIES = 2 };

static long long position_of(Arena *arena, pid_t pid, int descriptor)
{
    Buffer info = proc_read(arena, pid, str_format(arena, "fdinfo/%d", descriptor));
    const char *number = str_after(buffer_text(arena, &info), "pos:");
    return number ? strtoll(number, NULL, 10) : -1;
}

/* Appends the entry at INDEX if its file exists. Returns false if it does not fit in ROOM. */
static bool add_entry(Arena *arena, Buffer *entries, size_t room, Node *dir, size_t index)
{
    const MapEntry *child = index < DOT_ENTRIES ? NULL : &dir->children.entries.at[index - 2];
    const char *name = child ? child->key : index ? ".." : ".";
    Node *node = child ? child->value : index ? dir->parent : dir;
    if (!node_exists(node))
        return true;
    struct dirent64 entry = {MAX(node->inode, 1), (off64_t)(FIRST_POSITION + index + 1),
                             .d_type = node->type};
    snprintf(entry.d_name, sizeof entry.d_name, "%s", name);
    entry.d_reclen = (unsigned short)roundup(
        offsetof(struct dirent64, d_name) + strlen(entry.d_name) + 1, sizeof entry.d_ino);
    if (entries->len + entry.d_reclen > room)
        return false;
    buffer_add(arena, entries, (const char *)&entry, entry.d_reclen);
    return true;
}

static CallOutcome list_from_nodes(Call *call, Arena *arena, Node *dir)
{
    ViewTask *task = call->task;
    const long long position = position_of(arena, task->pid, (int)call->arguments[0]);
    if (position && (position < FIRST_POSITION || position > FIRST_POSITION + MAX_ENTRIES))
        return CALL_UNCHANGED;
    if (!node_list(call->view->overlay, dir))
        return call_fail(call, errno);
    const size_t count = DOT_ENTRIES + dir->children.entries.len;
    size_t index = position ? (size_t)(position - FIRST_POSITION) : 0;
    Buffer entries = {0};
    while (index < count && add_entry(arena, &entries, (unsigned)call->arguments[2], dir, index))
        index++;
    if (!entries.len)
        return call_fail(call, index < count ? EINVAL : 0);
    if (!tracee_write(task->pid, call->arguments[1], entries.at, entries.len))
        return call_fail(call, EFAULT);
    task->call.number = SYS_lseek;
    call->arguments[1] = FIRST_POSITION + index;
    call->arguments[2] = SEEK_SET;
    task->has_result = true;
    task->result = (long)entries.len;
    return CALL_CHANGED;
}

CallOutcome handle_getdents(Call *call)
{
    Lookup lookup;
    call_lookup_descriptor(call, (int)call->arguments[0], &lookup);
    if (!lookup.node || !lookup.node->has_upper_dir)
        return CALL_UNCHANGED;
    Arena *arena = arena_create();
    const CallOutcome outcome = list_from_nodes(call, arena, lookup.node);
    arena_destroy(arena);
    return outcome;
}
