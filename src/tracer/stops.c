/*
 * Handles each kind of ptrace stop: a fork, an exec, an exit, a signal, or a system call that the
 * seccomp filter caught. A stop updates the thread's Task, may queue an event for cuda-probe, and
 * then either resumes the thread or holds it until tracing_resume().
 */
#include "tracer/stops.h"

#include "tracer/view/calls.h"
#include "tracer/view/notifications.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/param.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    FOLLOW_EXIT = PTRACE_O_TRACEEXIT,
    FOLLOW_ALL = FOLLOW_EXIT | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE |
                 PTRACE_O_TRACEEXEC | PTRACE_O_TRACESECCOMP | PTRACE_O_TRACESYSGOOD,
    SYSTEM_CALL_STOP = SIGTRAP | 0x80,
};
enum { MAX_BYTES_KEPT = 1 << 14, MAX_PIECES = 16 }; /* limits for one write() or writev() */

static long request(enum __ptrace_request what, pid_t tid, long value)
{
    return ptrace(what, tid, NULL, value);
}

static unsigned long event_message(pid_t tid)
{
    unsigned long message = 0;
    ptrace(PTRACE_GETEVENTMSG, tid, NULL, &message);
    return message;
}

static void send_event(Tracing *tracing, EventKind kind, pid_t pid, int number, Buffer text)
{
    const EventHeader header = {kind, pid, number, (uint32_t)text.len};
    if (!pid || tracing->is_stopping)
        return;
    buffer_add(tracing->arena, &tracing->events, (const char *)&header, sizeof header);
    if (text.len)
        buffer_add(tracing->arena, &tracing->events, text.at, text.len);
}

static bool is_reported_process(const Task *task)
{
    return task->reported_as == task->view.pid;
}

int tracing_attach(Tracing *tracing, pid_t tid, bool starts_build)
{
    Task *task = tasks_find(&tracing->tasks, tid);
    if (!task && request(PTRACE_SEIZE, tid, FOLLOW_ALL) != 0)
        return errno;
    task = task ? task : tasks_add(&tracing->tasks, tid);
    task->view.is_own = true;
    task->starts_build = starts_build;
    return 0;
}

/* Resumes a new thread. In a view, PTRACE_O_EXITKILL kills it if the tracer dies. */
static void start_task(const Tracing *tracing, Task *task)
{
    if (tracing->view.overlay)
        request(PTRACE_SETOPTIONS, task->view.pid,
                FOLLOW_ALL | (task->view.is_own ? 0 : PTRACE_O_EXITKILL));
    task->state = TASK_RUNNING;
    request(PTRACE_CONT, task->view.pid, 0);
}

static void add_child(Tracing *tracing, const Task *parent, bool is_thread)
{
    const pid_t tid = (pid_t)event_message(parent->view.pid);
    Task *child = tasks_find(&tracing->tasks, tid);
    child = child ? child : tasks_add(&tracing->tasks, tid);
    child->view.is_own = is_thread && parent->view.is_own;
    child->view.is_build_tool = is_thread && parent->view.is_build_tool;
    child->view.recording = child->view.is_own ? NULL : parent->view.recording;
    child->view.recipe = tracing->view.overlay && parent->view.is_build_tool && !is_thread
                             ? provenance_start_recipe(&tracing->view.provenance, tracing->arena,
                                                       parent->view.recipe, tid)
                             : parent->view.recipe;
    child->view.needs_real_code = parent->view.needs_real_code;
    child->is_step = parent->is_step;
    child->reported_as = parent->reported_as;
    if (!is_thread && !parent->is_step && (parent->reported_as || parent->starts_build)) {
        child->reported_as = tid;
        send_event(tracing, EVENT_FORKED, tid, parent->reported_as, (Buffer){0});
    }
    if (child->state == TASK_UNCLAIMED)
        start_task(tracing, child);
}

static void report_start(Tracing *tracing, Task *task)
{
    Arena *arena = arena_create();
    const Overlay *overlay = tracing->view.overlay;
    const pid_t pid = task->view.pid;
    const char *dir = proc_link(arena, pid, "cwd");
    dir = overlay ? overlay_shown_path(overlay, dir) : dir;
    const Buffer arguments = proc_read(arena, pid, "cmdline");
    Buffer text = {0};
    buffer_add(arena, &text, dir, strlen(dir) + 1);
    if (arguments.len)
        buffer_add(arena, &text, arguments.at, arguments.len);
    const bool was_made = overlay && str_starts(proc_link(arena, pid, "exe"), overlay->upper_dir);
    send_event(tracing, EVENT_STARTED, pid, was_made, text);
    arena_destroy(arena);
}

static void handle_exec_stop(Tracing *tracing, Task *task)
{
    task->view.is_build_tool = false;
    if (!is_reported_process(task) || task->is_step || tracing->is_stopping) {
        request(PTRACE_CONT, task->view.pid, 0);
        return;
    }
    task->state = TASK_HELD_AT_START;
    report_start(tracing, task);
}

/* A thread that calls execve() takes over the id of its process, whose other threads are gone. */
static Task *task_after_exec(Tracing *tracing, pid_t pid)
{
    Task *caller = tasks_find(&tracing->tasks, (pid_t)event_message(pid));
    Task *task = tasks_find(&tracing->tasks, pid);
    task = task ? task : tasks_add(&tracing->tasks, pid);
    if (caller && caller != task) {
        task->reported_as = caller->reported_as;
        task->is_step = caller->is_step;
        task->view.recording = caller->view.recording;
        task->view.recipe = caller->view.recipe;
        tasks_remove(&tracing->tasks, caller);
    }
    return task;
}

static void report_end(Tracing *tracing, const Task *task, int wait_status)
{
    if (task->view.recipe && task->view.recipe->pid == task->view.pid)
        provenance_end_recipe(&tracing->view.provenance, task->view.recipe);
    if (is_reported_process(task) && task->state != TASK_HELD_AT_END)
        send_event(tracing, EVENT_ENDED, task->view.pid,
                   WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status)
                                            : WEXITSTATUS(wait_status),
                   (Buffer){0});
}

/*
 * Detaches from a process just before it ends. Its parent could otherwise see a pidfd become
 * readable while the tracer still holds the child, and find nothing to reap, which breaks sccache.
 */
static void release(Tracing *tracing, Task *task)
{
    request(PTRACE_DETACH, task->view.pid, 0);
    tasks_remove(&tracing->tasks, task);
}

static void handle_exit_stop(Tracing *tracing, Task *task)
{
    report_end(tracing, task, (int)event_message(task->view.pid));
    if (is_reported_process(task) && task->is_step && !tracing->is_stopping)
        task->state = TASK_HELD_AT_END;
    else
        release(tracing, task);
}

void tracing_resume(Tracing *tracing, Task *task, ResumeMode how, int exit_status)
{
    const pid_t pid = task->view.pid;
    if (task->state != TASK_HELD_AT_START && task->state != TASK_HELD_AT_END)
        return;
    if (task->state == TASK_HELD_AT_END || (how == RESUME_UNTRACED && !tracing->view.overlay)) {
        release(tracing, task);
        return;
    }
    task->view.is_build_tool = how == RESUME_AS_BUILD_TOOL;
    task->view.needs_real_code = how != RESUME_AS_LINK && how != RESUME_AS_COPIER;
    task->is_step = how == RESUME_AS_STEP || how == RESUME_AS_LINK;
    task->exit_status = exit_status;
    task->state = how == RESUME_TO_EXIT ? TASK_LEAVING_EXEC : TASK_RUNNING;
    if (task->is_step && !tracing->view.overlay)
        request(PTRACE_SETOPTIONS, pid, FOLLOW_EXIT);
    request(how == RESUME_TO_EXIT ? PTRACE_SYSCALL : PTRACE_CONT, pid, 0);
}

static bool descriptor_status(pid_t pid, int descriptor, struct stat *status)
{
    char path[sizeof "/proc/-2147483648/fd/1"];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", (int)pid, descriptor);
    return stat(path, status) == 0;
}

/*
 * Whether a write to DESCRIPTOR is a message rather than data. Standard output counts if it is the
 * same file as standard error, as after ">&2". Writes to /dev/null count only for a compile or a
 * link, which may be one of configure's tests.
 */
static bool writes_messages(const Task *task, int descriptor)
{
    struct stat errors, output;
    if (!descriptor_status(task->view.pid, STDERR_FILENO, &errors) ||
        (S_ISCHR(errors.st_mode) && !task->is_step))
        return false;
    return descriptor == STDERR_FILENO ||
           (!task->view.is_build_tool && descriptor_status(task->view.pid, descriptor, &output) &&
            output.st_dev == errors.st_dev && output.st_ino == errors.st_ino);
}

static void report_write(Tracing *tracing, const Task *task)
{
    const SystemCall *call = &task->view.call;
    const pid_t pid = task->view.pid;
    char kept[MAX_BYTES_KEPT];
    struct {
        uint64_t address, size;
    } pieces[MAX_PIECES] = {{call->arguments[1], call->arguments[2]}};
    const size_t count = call->number == SYS_write ? 1 : MIN(call->arguments[2], MAX_PIECES);
    if (!writes_messages(task, (int)call->arguments[0]) ||
        (call->number == SYS_writev &&
         !tracee_read(pid, call->arguments[1], pieces, count * sizeof *pieces)))
        return;
    for (size_t i = 0; i < count; i++) {
        const size_t size = MIN(pieces[i].size, sizeof kept);
        if (size && tracee_read(pid, pieces[i].address + pieces[i].size - size, kept, size))
            send_event(tracing, EVENT_WROTE, task->reported_as, (int)MIN(pieces[i].size, INT_MAX),
                       (Buffer){kept, size, 0});
    }
}

static void report_call(Tracing *tracing, const Task *task, const char *limitation)
{
    ViewRecipe *recipe = task->view.recipe;
    if (limitation) {
        char text[sizeof(Error)];
        snprintf(text, sizeof text, "%s", limitation);
        send_event(tracing, EVENT_HIT_LIMITATION, task->reported_as, 0,
                   (Buffer){text, strlen(text), 0});
    }
    if (recipe && recipe->has_read_binary && !recipe->is_reported) {
        recipe->is_reported = true;
        send_event(tracing, EVENT_READ_BINARY, recipe->pid, 0, (Buffer){0});
    }
}

void tracing_handle_notification(Tracing *tracing)
{
    Notification notification;
    if (!notification_receive(tracing->listener, &notification))
        return;
    Task *task = tasks_find(&tracing->tasks, notification.pid);
    const char *limitation =
        notification_handle(&notification, &tracing->view, task ? &task->view : NULL);
    if (task)
        report_call(tracing, task, limitation);
}

static void handle_filter_stop(Tracing *tracing, Task *task)
{
    ViewTask *view = &task->view;
    const char *limitation = NULL;
    bool needs_finish = false;
    if (!tracee_get_call(view->pid, &view->call))
        return; /* it has been killed */
    notification_restore_flags(view);
    if (view->call.number == SYS_write || view->call.number == SYS_writev)
        report_write(tracing, task);
    else if (tracing->view.overlay)
        needs_finish = calls_handle(&tracing->view, view, &limitation);
    report_call(tracing, task, limitation);
    request(needs_finish ? PTRACE_SYSCALL : PTRACE_CONT, view->pid, 0);
}

static void handle_call_stop(Tracing *tracing, Task *task)
{
    ViewTask *view = &task->view;
    if (task->state == TASK_RUNNING) {
        calls_finish(&tracing->view, view);
    } else if (task->state == TASK_LEAVING_EXEC) {
        task->state = TASK_TO_EXIT;
        request(PTRACE_SYSCALL, view->pid, 0);
        return;
    } else if (tracee_get_call(view->pid, &view->call)) {
        view->call.number = SYS_exit_group;
        view->call.arguments[0] = (uint64_t)task->exit_status;
        tracee_set_call(view->pid, &view->call);
    }
    request(PTRACE_CONT, view->pid, 0);
}

static void handle_stop(Tracing *tracing, Task *task, int signal_number, int event)
{
    const pid_t tid = task->view.pid;
    if (event == PTRACE_EVENT_SECCOMP) {
        handle_filter_stop(tracing, task);
    } else if (signal_number == SYSTEM_CALL_STOP) {
        handle_call_stop(tracing, task);
    } else if (event == PTRACE_EVENT_EXIT) {
        handle_exit_stop(tracing, task);
    } else if (event == PTRACE_EVENT_STOP && signal_number != SIGTRAP) {
        request(PTRACE_LISTEN, tid, 0); /* Ctrl-Z: it stays stopped until SIGCONT */
    } else if (event == PTRACE_EVENT_STOP) {
        if (task->view.must_open_under_ptrace)
            notification_continue_after_stop(&task->view);
        start_task(tracing, task);
    } else if (event) {
        add_child(tracing, task, event == PTRACE_EVENT_CLONE);
        request(PTRACE_CONT, tid, 0);
    } else {
        if (tracing->listener >= 0)
            notification_continue_after_stop(&task->view);
        request(task->state == TASK_TO_EXIT ? PTRACE_SYSCALL : PTRACE_CONT, tid, signal_number);
    }
}

void tracing_handle(Tracing *tracing, pid_t tid, int wait_status)
{
    const int event = wait_status >> 16;
    Task *task = tasks_find(&tracing->tasks, tid);
    if (!WIFSTOPPED(wait_status)) {
        if (task) {
            report_end(tracing, task, wait_status);
            tasks_remove(&tracing->tasks, task);
        }
    } else if (event == PTRACE_EVENT_EXEC) {
        handle_exec_stop(tracing, task_after_exec(tracing, tid));
    } else if (task) {
        handle_stop(tracing, task, WSTOPSIG(wait_status), event);
    } else {
        tasks_add(&tracing->tasks, tid)->state = TASK_UNCLAIMED;
    }
}
