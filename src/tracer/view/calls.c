/*
 * The table of the system calls that the view intercepts, and the dispatch to their handlers.
 *
 * The table has every call of Linux 4.18 that takes a path, and every call that changes a file
 * through a descriptor that was opened for reading. A newer call fails with ENOSYS, as on an old
 * kernel, unless it is in the table or is known not to involve files.
 */
#include "tracer/view/calls.h"

#include "tracer/view/executing.h"
#include "tracer/view/filter.h"
#include "tracer/view/query.h"
#include "tracer/view/query_handler.h"
#include "tracer/view/reading.h"
#include "tracer/view/writing.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#if TRACEE_HAS_REGISTERS

/* From 424 on, all architectures number their calls alike. Older headers lack the names. */
enum {
    FIRST_NEW_CALL = 424,
    CALL_PIDFD_SEND_SIGNAL = 424,
    CALL_PIDFD_OPEN = 434,
    CALL_CLONE3 = 435,
    CALL_CLOSE_RANGE = 436,
    CALL_FACCESSAT2 = 439,
    CALL_EPOLL_PWAIT2 = 441,
    CALL_FUTEX_WAITV = 449,
};

static const int harmless_new_calls[] = {
    CALL_PIDFD_SEND_SIGNAL, CALL_PIDFD_OPEN,   CALL_CLONE3,
    CALL_CLOSE_RANGE,       CALL_EPOLL_PWAIT2, CALL_FUTEX_WAITV};

static CallOutcome handle_tracing(Call *call)
{
    return call_refuse(call, EPERM, "it traces a process, as a debugger or LeakSanitizer does");
}

static CallOutcome handle_unsupported(Call *call)
{
    return call_refuse(
        call, EPERM,
        "it makes a system call that the private view does not support, such as mount");
}

static CallOutcome handle_readlink_or_query(Call *call)
{
    return call->task->is_own && (int)call->arguments[0] == VIEW_QUERY_DESCRIPTOR
               ? handle_query(call)
               : handle_readlink(call);
}

/* clang-format off */
#define NONE NO_ARGUMENT
#define NO_PATH {NONE, NONE}
#define PATH(index) {NONE, index}
#define AT(index) {index, (index) + 1}
#define DESCRIPTOR {0, NONE}

/* The filter tries them in this order, so the commonest come first. */
static const CallSpec specs[] = {
    {SYS_openat,            handle_open,              AT(0),      NO_PATH, 2,    false},
    {SYS_newfstatat,        handle_stat,              AT(0),      NO_PATH, 3,    false},
    {SYS_readlinkat,        handle_readlink_or_query, AT(0),      NO_PATH, NONE, true},
#ifdef __x86_64__
    {SYS_readlink,          handle_readlink,          PATH(0),    NO_PATH, NONE, true},
    {SYS_access,            handle_inspect,           PATH(0),    NO_PATH, NONE, false},
    {SYS_stat,              handle_stat,              PATH(0),    NO_PATH, NONE, false},
    {SYS_lstat,             handle_stat,              PATH(0),    NO_PATH, NONE, true},
    {SYS_open,              handle_open,              PATH(0),    NO_PATH, 1,    false},
    {SYS_creat,             handle_open,              PATH(0),    NO_PATH, NONE, false},
    {SYS_mkdir,             handle_create,            PATH(0),    NO_PATH, NONE, true},
    {SYS_mknod,             handle_create,            PATH(0),    NO_PATH, NONE, true},
    {SYS_symlink,           handle_create,            PATH(1),    NO_PATH, NONE, true},
    {SYS_unlink,            handle_unlink,            PATH(0),    NO_PATH, NONE, true},
    {SYS_rmdir,             handle_rmdir,             PATH(0),    NO_PATH, NONE, true},
    {SYS_rename,            handle_rename,            PATH(0),    PATH(1), NONE, true},
    {SYS_link,              handle_link,              PATH(0),    PATH(1), NONE, true},
    {SYS_chmod,             handle_change_status,     PATH(0),    NO_PATH, NONE, false},
    {SYS_chown,             handle_change_status,     PATH(0),    NO_PATH, NONE, false},
    {SYS_lchown,            handle_change_status,     PATH(0),    NO_PATH, NONE, true},
    {SYS_utime,             handle_change_status,     PATH(0),    NO_PATH, NONE, false},
    {SYS_utimes,            handle_change_status,     PATH(0),    NO_PATH, NONE, false},
    {SYS_futimesat,         handle_change_status,     AT(0),      NO_PATH, NONE, false},
    {SYS_getdents,          handle_unsupported,       NO_PATH,    NO_PATH, NONE, false},
#endif
    {SYS_statx,             handle_statx,             AT(0),      NO_PATH, 2,    false},
    {SYS_faccessat,         handle_inspect,           AT(0),      NO_PATH, NONE, false},
    {CALL_FACCESSAT2,       handle_inspect,           AT(0),      NO_PATH, 3,    false},
    {SYS_statfs,            handle_inspect,           PATH(0),    NO_PATH, NONE, false},
    {SYS_getxattr,          handle_inspect,           PATH(0),    NO_PATH, NONE, false},
    {SYS_lgetxattr,         handle_inspect,           PATH(0),    NO_PATH, NONE, true},
    {SYS_listxattr,         handle_inspect,           PATH(0),    NO_PATH, NONE, false},
    {SYS_llistxattr,        handle_inspect,           PATH(0),    NO_PATH, NONE, true},
    {SYS_inotify_add_watch, handle_inspect,           PATH(1),    NO_PATH, NONE, false},
    {SYS_name_to_handle_at, handle_inspect,           AT(0),      NO_PATH, 4,    true},
    {SYS_execve,            handle_exec,              PATH(0),    NO_PATH, NONE, false},
    {SYS_execveat,          handle_exec,              AT(0),      NO_PATH, 4,    false},
    {SYS_chdir,             handle_chdir,             PATH(0),    NO_PATH, NONE, false},
    {SYS_fchdir,            handle_chdir,             DESCRIPTOR, NO_PATH, NONE, false},
    {SYS_getcwd,            handle_getcwd,            NO_PATH,    NO_PATH, NONE, false},
    {SYS_getdents64,        handle_getdents,          DESCRIPTOR, NO_PATH, NONE, false},
    {SYS_truncate,          handle_truncate,          PATH(0),    NO_PATH, NONE, false},
    {SYS_mkdirat,           handle_create,            AT(0),      NO_PATH, NONE, true},
    {SYS_mknodat,           handle_create,            AT(0),      NO_PATH, NONE, true},
    {SYS_symlinkat,         handle_create,            AT(1),      NO_PATH, NONE, true},
    {SYS_unlinkat,          handle_unlink,            AT(0),      NO_PATH, 2,    true},
    {SYS_renameat,          handle_rename,            AT(0),      AT(2),   NONE, true},
    {SYS_renameat2,         handle_rename,            AT(0),      AT(2),   4,    true},
    {SYS_linkat,            handle_link,              AT(0),      AT(2),   4,    true},
    {SYS_fchmodat,          handle_change_status,     AT(0),      NO_PATH, NONE, false},
    {SYS_fchownat,          handle_change_status,     AT(0),      NO_PATH, 4,    false},
    {SYS_utimensat,         handle_change_status,     AT(0),      NO_PATH, 3,    false},
    {SYS_setxattr,          handle_change_status,     PATH(0),    NO_PATH, NONE, false},
    {SYS_lsetxattr,         handle_change_status,     PATH(0),    NO_PATH, NONE, true},
    {SYS_removexattr,       handle_change_status,     PATH(0),    NO_PATH, NONE, false},
    {SYS_lremovexattr,      handle_change_status,     PATH(0),    NO_PATH, NONE, true},
    {SYS_fchmod,            handle_change_status,     DESCRIPTOR, NO_PATH, NONE, false},
    {SYS_fchown,            handle_change_status,     DESCRIPTOR, NO_PATH, NONE, false},
    {SYS_fsetxattr,         handle_change_status,     DESCRIPTOR, NO_PATH, NONE, false},
    {SYS_fremovexattr,      handle_change_status,     DESCRIPTOR, NO_PATH, NONE, false},
    {SYS_bind,              handle_bind,              NO_PATH,    NO_PATH, NONE, false},
    {SYS_connect,           handle_connect,           NO_PATH,    NO_PATH, NONE, false},
    {SYS_ptrace,            handle_tracing,           NO_PATH,    NO_PATH, NONE, false},
    {SYS_clone,             handle_tracing,           NO_PATH,    NO_PATH, NONE, false},
    {SYS_ioctl,             handle_unsupported,       NO_PATH,    NO_PATH, NONE, false},
    {SYS_mount,             handle_unsupported,       NO_PATH,    NO_PATH, NONE, false},
    {SYS_umount2,           handle_unsupported,       NO_PATH,    NO_PATH, NONE, false},
    {SYS_chroot,            handle_unsupported,       NO_PATH,    NO_PATH, NONE, false},
    {SYS_pivot_root,        handle_unsupported,       NO_PATH,    NO_PATH, NONE, false},
    {SYS_setns,             handle_unsupported,       NO_PATH,    NO_PATH, NONE, false},
    {SYS_open_by_handle_at, handle_unsupported,       NO_PATH,    NO_PATH, NONE, false},
    {SYS_swapon,            handle_unsupported,       NO_PATH,    NO_PATH, NONE, false},
    {SYS_acct,              handle_unsupported,       NO_PATH,    NO_PATH, NONE, false},
    {SYS_quotactl,          handle_unsupported,       NO_PATH,    NO_PATH, NONE, false},
};
/* clang-format on */

static const CallCondition conditions[] = {
    /* The C library implements fstat() with these two, and that need not stop. */
    {SYS_newfstatat, 3, BPF_JSET, {AT_EMPTY_PATH, AT_EMPTY_PATH}, false},
    {SYS_statx, 2, BPF_JSET, {AT_EMPTY_PATH, AT_EMPTY_PATH}, false},
    {SYS_clone, 0, BPF_JSET, {CLONE_UNTRACED, CLONE_UNTRACED}, true},
    {SYS_ioctl, 1, BPF_JEQ, {FS_IOC_SETFLAGS, FS_IOC_FSSETXATTR}, true},
};

bool calls_install_filter(void)
{
    Filter filter;
    filter_start(&filter);
    array_each (condition, conditions)
        filter_add_condition(&filter, condition, SECCOMP_RET_TRACE);
    array_each (spec, specs)
        filter_add_rule(&filter, BPF_JEQ, spec->number, SECCOMP_RET_TRACE);
    array_each (number, harmless_new_calls)
        filter_add_rule(&filter, BPF_JEQ, *number, SECCOMP_RET_ALLOW);
    filter_add_rule(&filter, BPF_JGE, FIRST_NEW_CALL, SECCOMP_RET_ERRNO | ENOSYS);
    return filter_install(&filter, 0) == 0;
}

bool calls_install_output_filter(void)
{
    static const CallCondition writes[] = {
        {SYS_write, 0, BPF_JEQ, {STDOUT_FILENO, STDERR_FILENO}, true},
        {SYS_writev, 0, BPF_JEQ, {STDOUT_FILENO, STDERR_FILENO}, true},
    };
    Filter filter;
    filter_start(&filter);
    array_each (condition, writes)
        filter_add_condition(&filter, condition, SECCOMP_RET_TRACE);
    return filter_install(&filter, 0) == 0;
}

static const CallSpec *spec_of(long number)
{
    array_each (spec, specs)
        if (spec->number == number)
            return spec;
    return NULL;
}

#else

bool calls_install_filter(void)
{
    errno = ENOSYS;
    return false;
}

bool calls_install_output_filter(void)
{
    return calls_install_filter();
}

static const CallSpec *spec_of(long number)
{
    (void)number;
    return NULL;
}

#endif

CallOutcome calls_decide(ViewState *view, ViewTask *task, Call *call)
{
    *call = (Call){view, task, spec_of(task->call.number), .arguments = task->call.arguments};
    task->has_result = task->changes_dir = false;
    return call->spec ? call->spec->handle(call) : CALL_UNCHANGED;
}

bool calls_handle(ViewState *view, ViewTask *task, const char **limitation)
{
    Call call;
    const CallOutcome outcome = calls_decide(view, task, &call);
    *limitation = call.limitation;
    if (outcome == CALL_ANSWERED)
        tracee_skip_call(task->pid, &task->call, task->result);
    if (outcome == CALL_CHANGED)
        tracee_set_call(task->pid, &task->call);
    return outcome == CALL_CHANGED;
}

void calls_finish(ViewState *view, ViewTask *task)
{
    view->dir_changes += task->changes_dir;
    tracee_finish_call(task->pid, &task->call, task->has_result ? &task->result : NULL);
}
