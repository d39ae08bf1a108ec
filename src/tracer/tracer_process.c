/*
 * The loop of the tracer process. It never waits to send, because the thread that would read may
 * itself be stopped in a system call that only the tracer can answer.
 */
#include "tracer/tracer_process.h"

#include "base/file.h"
#include "tracer/stops.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* For an interrupted build to remove its half-written files. */
enum { GRACE_SECONDS = 5 };
enum { STOPS_BETWEEN_REQUESTS = 16 };

typedef struct {
    const TracerSetup *setup;
    Tracing tracing;
    sigset_t wakeups;
} TracerProcess;

/* The children of a step are not traced outside a view, and a compiler passes no signal on. */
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

/* Signals the build's processes, or all that are not ours. False if there is none. */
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
        if (!handle_next_stop(self))
            sigtimedwait(&self->wakeups, NULL, &(struct timespec){.tv_sec = 1});
    signal_tasks(self, is_for_all, SIGKILL);
    self->tracing.is_stopping = false;
}

static void acknowledge(const TracerProcess *self, int error)
{
    (void)!write(self->setup->acknowledgements, &error, sizeof error);
}

/* Outside a view, what outlives the build, as a compiler cache's server does, is set free. */
static _Noreturn void quit(TracerProcess *self, bool is_orphaned)
{
    if (self->setup->view) {
        stop_tasks(self, true, SIGKILL);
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
            tracing_resume(&self->tracing, task, (Resumption)request->value, request->status);
        break;
    case REQUEST_SIGNAL:
        if (task)
            signal_with_descendants(request->pid, request->value);
        break;
    case REQUEST_ATTACH:
        acknowledge(self, tracing_attach(&self->tracing, request->pid, request->value));
        break;
    case REQUEST_WORK_FOR:
        join_recipe(task, tasks_find(&self->tracing.tasks, request->value));
        acknowledge(self, 0);
        break;
    case REQUEST_STOP:
        stop_tasks(self, request->status, request->value);
        acknowledge(self, 0);
        break;
    case REQUEST_QUIT:
        quit(self, false);
    }
}

static void serve_requests(TracerProcess *self)
{
    Request request;
    ssize_t got;
    while ((got = recv(self->setup->socket, &request, sizeof request, MSG_DONTWAIT)) > 0)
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

/* Every signal is blocked. SIGCHLD tells of a stop, and SIGIO of the socket. */
static void take_over_signals(TracerProcess *self)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    sigemptyset(&self->wakeups);
    sigaddset(&self->wakeups, SIGCHLD);
    sigaddset(&self->wakeups, SIGIO);
    fcntl(self->setup->socket, F_SETOWN, getpid());
    fcntl(self->setup->socket, F_SETFL, O_ASYNC);
    setpgid(0, 0); /* so that it outlives a kill of cuda-probe's group, and can clean up */
}

_Noreturn void tracer_process_run(const TracerSetup *setup)
{
    Arena *arena = arena_create();
    TracerProcess *self = arena_new(arena, TracerProcess);
    self->setup = setup;
    self->tracing.arena = arena;
    if (setup->view)
        self->tracing.view =
            (ViewState){overlay_create(arena, setup->view->upper_dir, &setup->view->tree_dirs),
                        .shared_dir = setup->view->shared_dir};
    take_over_signals(self);
    serve_requests(self);
    for (unsigned stops = 1;; stops++) {
        const bool has_stop = handle_next_stop(self);
        send_events(self);
        if (has_stop ? stops % STOPS_BETWEEN_REQUESTS == 0
                     : sigwaitinfo(&self->wakeups, NULL) == SIGIO)
            serve_requests(self);
    }
}
