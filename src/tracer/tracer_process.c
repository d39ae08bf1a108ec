/*
 * The main loop of the tracer process, which polls for ptrace stops, seccomp notifications and
 * requests. It never blocks to send events, because the thread that would read them may itself be
 * stopped in a system call that only the tracer can answer.
 */
#include "tracer/tracer_process.h"

#include "base/file.h"
#include "tracer/stops.h"
#include "tracer/view/saved.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* The time that an interrupted build gets to remove its half-written files. */
enum { GRACE_SECONDS = 5 };
enum { MAX_STOPS_IN_A_ROW = 16, MILLISECONDS_A_SECOND = 1000 };

typedef struct {
    const TracerSetup *setup;
    Tracing tracing;
    int child_signals;  /* a signalfd */
    bool may_have_stop; /* SIGCHLD has been read, and waitpid() may have more stops */
} TracerProcess;

/*
 * Descendants are found through /proc. Outside a view the children of a step are not traced, and a
 * compiler driver does not forward signals to them.
 */
static void signal_with_descendants(pid_t pid, int signal_number)
{
    Arena *arena = arena_create();
    Buffer list = proc_read(arena, pid, str_format(arena, "task/%d/children", (int)pid));
    const Strings children = str_split(arena, buffer_text(arena, &list), " ");
    kill(pid, signal_number);
    vec_each (child, &children)
        signal_with_descendants((pid_t)strtol(*child, NULL, 10), signal_number);
    arena_destroy(arena);
}

static bool handle_next_stop(TracerProcess *self)
{
    int status;
    const pid_t tid = waitpid(-1, &status, __WALL | WNOHANG);
    if (tid > 0)
        tracing_handle(&self->tracing, tid, status);
    return tid > 0;
}

/*
 * Waits for stops and notifications, and handles them. Returns true if the socket is ready for one
 * of SOCKET_EVENTS.
 */
static bool serve_tasks(TracerProcess *self, short socket_events, int milliseconds)
{
    Tracing *tracing = &self->tracing;
    struct signalfd_siginfo taken;
    struct pollfd files[] = {{tracing->listener, POLLIN, 0},
                             {self->child_signals, POLLIN, 0},
                             {socket_events ? self->setup->socket : -1, socket_events, 0}};
    poll(files, COUNT_OF(files), self->may_have_stop ? 0 : milliseconds);
    if (files[0].revents & POLLIN)
        tracing_handle_notification(tracing);
    else if (files[0].revents) /* every thread with the filter has ended */
        tracing->listener = -1;
    self->may_have_stop |= files[1].revents && read(self->child_signals, &taken, sizeof taken) > 0;
    for (unsigned i = 0; self->may_have_stop && i < MAX_STOPS_IN_A_ROW; i++)
        self->may_have_stop = handle_next_stop(self);
    return files[2].revents;
}

/*
 * Signals the build's processes, or with IS_FOR_ALL every traced process but cuda-probe. Returns
 * false if there are none.
 */
static bool signal_tasks(TracerProcess *self, bool is_for_all, int signal_number)
{
    Tracing *tracing = &self->tracing;
    bool has_any = false;
    for (Task *task = tasks_next(&tracing->tasks, NULL), *next; task; task = next) {
        next = tasks_next(&tracing->tasks, task);
        if (task->view.is_own || !(task->reported_as || is_for_all))
            continue;
        has_any = true;
        if (signal_number)
            signal_with_descendants(task->view.pid, signal_number);
        tracing_resume(tracing, task, RESUME_PLAIN, 0);
    }
    return has_any;
}

static void stop_tasks(TracerProcess *self, bool is_for_all, int signal_number)
{
    const time_t deadline = time(NULL) + GRACE_SECONDS;
    self->tracing.is_stopping = true;
    signal_tasks(self, is_for_all, signal_number);
    while (signal_tasks(self, is_for_all, signal_number == SIGKILL ? SIGKILL : 0) &&
           time(NULL) <= deadline)
        serve_tasks(self, 0, MILLISECONDS_A_SECOND);
    signal_tasks(self, is_for_all, SIGKILL);
    self->tracing.is_stopping = false;
}

static void acknowledge(const TracerProcess *self, int error)
{
    (void)!write(self->setup->acknowledgements, &error, sizeof error);
}

/*
 * Cleans up and exits. Outside a view, processes that outlive the build, such as the server of a
 * compiler cache, keep running.
 */
static _Noreturn void quit(TracerProcess *self, bool is_orphaned)
{
    if (self->setup->view) {
        stop_tasks(self, true, SIGKILL);
        if (self->setup->view->save_to && !is_orphaned)
            overlay_save(self->tracing.view.overlay, self->setup->view->save_to);
        dir_remove(self->setup->view->upper_dir);
    }
    if (is_orphaned && self->setup->scratch_dir)
        dir_remove(self->setup->scratch_dir);
    _exit(EXIT_SUCCESS);
}

static void join_recipe(Task *thread, const Task *process)
{
    if (thread)
        thread->view.recipe = process ? process->view.recipe : NULL;
}

static void serve(TracerProcess *self, const Request *request)
{
    Task *task = tasks_find(&self->tracing.tasks, request->pid);
    switch (request->kind) {
    case REQUEST_RESUME:
        if (task)
            tracing_resume(&self->tracing, task, (ResumeMode)request->value, request->status);
        break;
    case REQUEST_SIGNAL:
        if (task)
            signal_with_descendants(request->pid, request->value);
        break;
    case REQUEST_ATTACH:
        acknowledge(self, tracing_attach(&self->tracing, request->pid, request->value));
        break;
    case REQUEST_JOIN_RECIPE:
        join_recipe(task, tasks_find(&self->tracing.tasks, request->value));
        acknowledge(self, 0);
        break;
    case REQUEST_STOP:
        stop_tasks(self, request->status, request->value);
        acknowledge(self, 0);
        break;
    case REQUEST_LISTEN:
        acknowledge(self, 0);
        break;
    case REQUEST_QUIT:
        quit(self, false);
    }
}

/* Works like recv(). A descriptor that comes with the request is the notification listener. */
static ssize_t receive_request(TracerProcess *self, Request *request)
{
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
    struct msghdr message = {.msg_iov = &(struct iovec){request, sizeof *request},
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    const ssize_t got = recvmsg(self->setup->socket, &message, MSG_DONTWAIT);
    const struct cmsghdr *file = got > 0 ? CMSG_FIRSTHDR(&message) : NULL;
    if (file)
        memcpy(&self->tracing.listener, CMSG_DATA(file), sizeof(int));
    return got;
}

static void serve_requests(TracerProcess *self)
{
    Request request;
    ssize_t got;
    while ((got = receive_request(self, &request)) > 0)
        serve(self, &request);
    if (got == 0 || errno != EAGAIN)
        quit(self, true);
}

static void send_events(TracerProcess *self)
{
    Buffer *events = &self->tracing.events;
    const ssize_t sent =
        events->len ? send(self->setup->socket, events->at, events->len, MSG_DONTWAIT) : 0;
    if (sent > 0)
        memmove(events->at, events->at + sent, events->len -= (size_t)sent);
}

/* Blocks every signal, and opens a signalfd for SIGCHLD, which announces each stop. */
static void take_over_signals(TracerProcess *self)
{
    sigset_t all, child;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    sigemptyset(&child);
    sigaddset(&child, SIGCHLD);
    self->child_signals = signalfd(-1, &child, SFD_NONBLOCK);
    if (self->child_signals < 0)
        _exit(EXIT_FAILURE);
    setpgid(0, 0); /* survive a kill of cuda-probe's process group, to clean up */
}

_Noreturn void tracer_process_run(const TracerSetup *setup)
{
    Arena *arena = arena_create();
    TracerProcess *self = arena_new(arena, TracerProcess);
    self->setup = setup;
    self->tracing.arena = arena;
    self->tracing.listener = -1;
    if (setup->view)
        self->tracing.view =
            (ViewState){overlay_create(arena, setup->view->upper_dir, &setup->view->tree_dirs),
                        .shared_dir = setup->view->shared_dir};
    take_over_signals(self);
    if (setup->view && setup->view->start_from) {
        const bool is_restored =
            overlay_restore(self->tracing.view.overlay, setup->view->start_from);
        acknowledge(self, is_restored ? 0 : errno ? errno : EIO);
    }
    for (;;) {
        if (serve_tasks(self, self->tracing.events.len ? POLLIN | POLLOUT : POLLIN, -1))
            serve_requests(self);
        send_events(self);
    }
}
