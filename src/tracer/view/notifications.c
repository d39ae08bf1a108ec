/*
 * A ptrace stop wakes the tracer on another CPU, and then wakes the thread again. From Linux 6.6
 * on, a seccomp notification and its reply switch directly on one CPU, which is several times
 * faster. A reply cannot change the arguments of a call, so the tracer executes a redirected call
 * itself and copies the result to the thread.
 */
#include "tracer/view/notifications.h"

#include "tracer/view/calls.h"
#include "tracer/view/filter.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/seccomp.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <unistd.h>

/* On AArch64 the kernel has decided on EINTR before a tracer sees the signal. */
#if defined(__x86_64__) && TRACEE_HAS_REGISTERS && defined(SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV)

#ifndef SECCOMP_IOCTL_NOTIF_SET_FLAGS
#define SECCOMP_IOCTL_NOTIF_SET_FLAGS SECCOMP_IOW(4, __u64)
#define SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP 1UL
#endif

enum {
    OPEN_UNDER_PTRACE = 1 << 30, /* open() ignores a flag that it does not know */
    /* Opens with these flags go to ptrace. An O_PATH descriptor cannot be injected. */
    OTHER_OPENS = O_ACCMODE | O_CREAT | O_TRUNC | O_PATH | OPEN_UNDER_PTRACE,
};

typedef struct {
    int number;
    int output;    /* the index of the argument that points to the output buffer */
    unsigned size; /* the output's size; 0 if the next argument limits it and the call returns it */
    int flags;     /* the index of the flags argument */
    unsigned other_flags; /* flags that leave the call to the ptrace filter */
} ReadingCall;

/* clang-format off */
static const ReadingCall reading_calls[] = {
    {SYS_openat,     NO_ARGUMENT, 0,                     2,           OTHER_OPENS},
    {SYS_open,       NO_ARGUMENT, 0,                     1,           OTHER_OPENS},
    {SYS_newfstatat, 2,           sizeof(struct stat),   3,           AT_EMPTY_PATH},
    {SYS_statx,      4,           sizeof(struct statx),  2,           AT_EMPTY_PATH},
    {SYS_stat,       1,           sizeof(struct stat),   NO_ARGUMENT, 0},
    {SYS_lstat,      1,           sizeof(struct stat),   NO_ARGUMENT, 0},
    {SYS_statfs,     1,           sizeof(struct statfs), NO_ARGUMENT, 0},
    {SYS_readlink,   1,           0,                     NO_ARGUMENT, 0},
    {SYS_readlinkat, 2,           0,                     NO_ARGUMENT, 0},
    {SYS_access,     NO_ARGUMENT, 0,                     NO_ARGUMENT, 0},
    {SYS_faccessat,  NO_ARGUMENT, 0,                     NO_ARGUMENT, 0},
    {SYS_faccessat2, NO_ARGUMENT, 0,                     NO_ARGUMENT, 0},
    {SYS_getcwd,     NO_ARGUMENT, 0,                     NO_ARGUMENT, 0},
};
/* clang-format on */

static const ReadingCall *reading_call(long number)
{
    array_each (call, reading_calls)
        if (call->number == number)
            return call;
    return NULL;
}

int notifications_start(void)
{
    Filter filter;
    filter_start(&filter);
    array_each (call, reading_calls) {
        if (call->flags == NO_ARGUMENT)
            filter_add_rule(&filter, BPF_JEQ, call->number, SECCOMP_RET_USER_NOTIF);
        else
            filter_add_condition(&filter,
                                 &(CallCondition){call->number,
                                                  (unsigned)call->flags,
                                                  BPF_JSET,
                                                  {call->other_flags, call->other_flags},
                                                  false},
                                 SECCOMP_RET_USER_NOTIF);
    }
    const int listener = filter_install(&filter, SECCOMP_FILTER_FLAG_NEW_LISTENER |
                                                     SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV);
    if (listener >= 0)
        ioctl(listener, SECCOMP_IOCTL_NOTIF_SET_FLAGS, SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP);
    return listener;
}

bool notification_receive(int listener, Notification *notification)
{
    struct seccomp_notif received = {0};
    if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &received) != 0)
        return false;
    *notification =
        (Notification){listener, received.id, (pid_t)received.pid, {.number = received.data.nr}};
    memcpy(notification->call.arguments, received.data.args, sizeof received.data.args);
    return true;
}

/* RESULT is a negative errno for a failure. */
static void respond(const Notification *notification, long result, unsigned flags)
{
    struct seccomp_notif_resp response = {notification->id, MAX(result, 0), (int)MIN(result, 0),
                                          flags};
    ioctl(notification->listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
}

static void inject_descriptor(const Notification *notification, const char *path, int flags)
{
    const int file = open(path, flags | O_CLOEXEC | O_NOCTTY);
    struct seccomp_notif_addfd addition = {notification->id, SECCOMP_ADDFD_FLAG_SEND,
                                           (unsigned)file,
                                           .newfd_flags = (unsigned)flags & O_CLOEXEC};
    if (file < 0 || ioctl(notification->listener, SECCOMP_IOCTL_NOTIF_ADDFD, &addition) < 0)
        respond(notification, -errno, 0);
    if (file >= 0)
        close(file);
}

/*
 * Opening a FIFO waits for a writer, and the tracer must not block. In that case the thread is
 * interrupted, and restarts its call with a flag that sends the call to ptrace.
 */
static void emulate_open(const Notification *notification, ViewTask *task, int flags)
{
    struct stat status;
    if (flags & O_NONBLOCK || stat(task->redirected_path, &status) != 0 ||
        !S_ISFIFO(status.st_mode)) {
        inject_descriptor(notification, task->redirected_path, flags);
        return;
    }
    task->must_open_under_ptrace = true;
    ptrace(PTRACE_INTERRUPT, task->pid, NULL, NULL);
    respond(notification, -ERESTARTNOINTR, 0);
}

static long emulate_call(const Notification *notification, const ReadingCall *spec,
                         const Call *call)
{
    char output[PATH_MAX];
    uint64_t *arguments = call->arguments;
    const bool has_output = spec->output != NO_ARGUMENT;
    arguments[call->spec->first.path] = (uintptr_t)call->task->redirected_path;
    if (has_output)
        arguments[spec->output] = (uintptr_t)output;
    if (has_output && !spec->size)
        arguments[spec->output + 1] = (uint64_t)MIN((int)arguments[spec->output + 1], PATH_MAX);
    const long result =
        syscall(spec->number, arguments[0], arguments[1], arguments[2], arguments[3], arguments[4]);
    if (result < 0)
        return -errno;
    return !has_output ||
                   tracee_write(notification->pid, notification->call.arguments[spec->output],
                                output, spec->size ? spec->size : (size_t)result)
               ? result
               : -EFAULT;
}

const char *notification_handle(const Notification *notification, ViewState *view, ViewTask *task)
{
    char redirected_path[PATH_MAX];
    if (!task) {
        respond(notification, -ENOSYS, 0);
        return NULL;
    }
    const ReadingCall *spec = reading_call(notification->call.number);
    Call call;
    task->call = notification->call;
    task->redirected_path = redirected_path;
    const CallOutcome outcome = calls_decide(view, task, &call);
    if (outcome == CALL_UNCHANGED)
        respond(notification, 0, SECCOMP_USER_NOTIF_FLAG_CONTINUE);
    else if (outcome == CALL_ANSWERED)
        respond(notification, task->result, 0);
    else if (spec->other_flags == OTHER_OPENS)
        emulate_open(notification, task, (int)call_flags(&call));
    else
        respond(notification, emulate_call(notification, spec, &call), 0);
    task->redirected_path = NULL;
    return call.limitation;
}

void notification_continue_after_stop(ViewTask *task)
{
    SystemCall call;
    const ReadingCall *spec = tracee_get_call(task->pid, &call) ? reading_call(call.number) : NULL;
    if (spec && task->must_open_under_ptrace)
        call.arguments[spec->flags] |= OPEN_UNDER_PTRACE;
    if (spec)
        tracee_restart_if_interrupted(task->pid, &call);
    task->must_open_under_ptrace = false;
}

void notification_restore_flags(ViewTask *task)
{
    const ReadingCall *spec = reading_call(task->call.number);
    if (spec && spec->other_flags == OTHER_OPENS)
        tracee_clear_saved_bits(&task->call, (unsigned)spec->flags, OPEN_UNDER_PTRACE);
}

#else

int notifications_start(void)
{
    return -1;
}

bool notification_receive(int listener, Notification *notification)
{
    (void)listener, (void)notification;
    return false;
}

const char *notification_handle(const Notification *notification, ViewState *view, ViewTask *task)
{
    (void)notification, (void)view, (void)task;
    return NULL;
}

void notification_continue_after_stop(ViewTask *task)
{
    (void)task;
}

void notification_restore_flags(ViewTask *task)
{
    (void)task;
}

#endif
