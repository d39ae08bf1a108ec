/*
 * The tracer lets cuda-probe watch and steer the processes of a build. It uses ptrace because that
 * also sees programs that are static, are called by their path or have an empty environment.
 *
 * 1. tracer_start() forks the tracer process (tracer_process.c), since a thread cannot trace
 *    another thread of its own process.
 * 2. A thread of cuda-probe attaches itself and starts the build, so all of its descendants are
 *    traced too.
 * 3. The tracer process handles each ptrace stop (stops.c), and sends an event over a socket when a
 *    process forks, starts a program, prints a message or ends (events.h).
 * 4. A process that has started a program is held until cuda-probe replies with a request: run it,
 *    or make it exit because a shortcut has done its work.
 *
 * With a private view (private_view.c), the tracer process also redirects system calls that take a
 * path. This file is cuda-probe's end of the socket.
 */
#include "tracer/tracer.h"

#include "tracer/tracer_process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RECEIVED_AT_ONCE = 1 << 16 };

struct Tracer {
    const Context *context;
    pid_t pid;
    int socket, acknowledgements;
    bool has_view;
    pthread_mutex_t lock; /* for a request and its acknowledgement */
    atomic_bool is_interrupted;
    Buffer received, text;
    size_t read_size; /* how many bytes of `received` have been consumed */
};

static void send_request(const Tracer *tracer, Request request)
{
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))] = {0};
    struct msghdr message = {.msg_iov = &(struct iovec){&request, sizeof request}, .msg_iovlen = 1};
    if (request.kind == REQUEST_LISTEN) {
        message.msg_control = control;
        message.msg_controllen = sizeof control;
        struct cmsghdr *file = CMSG_FIRSTHDR(&message);
        *file = (struct cmsghdr){
            .cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
        memcpy(CMSG_DATA(file), &request.value, sizeof(int));
    }
    if (sendmsg(tracer->socket, &message, MSG_NOSIGNAL) != sizeof request)
        die("the tracer process has ended");
}

static int ask(Tracer *tracer, Request request)
{
    int error = ESRCH;
    pthread_mutex_lock(&tracer->lock);
    send_request(tracer, request);
    while (read(tracer->acknowledgements, &error, sizeof error) < 0 && errno == EINTR) {
    }
    pthread_mutex_unlock(&tracer->lock);
    return error;
}

/*
 * Stops the build when cuda-probe gets a signal. A real build gets the same signal, so that it can
 * remove half-written files. A build in a view is just killed.
 */
static void interrupt(void *data, int signal_number)
{
    Tracer *tracer = data;
    tracer->is_interrupted = true;
    ask(tracer, (Request){REQUEST_STOP, .value = tracer->has_view ? SIGKILL : signal_number,
                          .status = tracer->has_view});
}

static void halt_if_interrupted(const Tracer *tracer)
{
    while (tracer->is_interrupted)
        pause();
}

Tracer *tracer_start(const Context *context, const ViewFolders *view, Error *error)
{
    int sockets[2], acknowledgements[2];
    const char *scratch_dir = view ? cleanup_scratch(context->cleanup, error) : NULL;
    pid_t pid;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0 ||
        pipe2(acknowledgements, O_CLOEXEC) != 0 || (pid = fork()) < 0) {
        error_set(error, "cannot start a process: %s", strerror(errno));
        return NULL;
    }
    if (pid == 0) {
        close(sockets[0]);
        tracer_process_run(&(TracerSetup){sockets[1], acknowledgements[1], view, scratch_dir});
    }
    close(sockets[1]);
    close(acknowledgements[1]);
    prctl(PR_SET_PTRACER, pid, 0, 0, 0); /* Yama otherwise lets only an ancestor trace us */
    Tracer *tracer = arena_new(context->arena, Tracer);
    *tracer = (Tracer){context,      pid,
                       sockets[0],   acknowledgements[0],
                       view != NULL, .lock = PTHREAD_MUTEX_INITIALIZER};
    cleanup_before_signal(context->cleanup, interrupt, tracer);
    int refusal = 0;
    if (view && view->start_from && read(tracer->acknowledgements, &refusal, sizeof refusal) < 0)
        refusal = errno;
    if (!refusal)
        return tracer;
    tracer_end(tracer);
    error_set(error, "cannot copy the configured tree under TMPDIR: %s", strerror(refusal));
    return NULL;
}

void tracer_end(Tracer *tracer)
{
    cleanup_before_signal(tracer->context->cleanup, NULL, NULL);
    halt_if_interrupted(tracer);
    send_request(tracer, (Request){.kind = REQUEST_QUIT});
    waitpid(tracer->pid, NULL, 0);
    close(tracer->socket);
    close(tracer->acknowledgements);
}

int tracer_attach(Tracer *tracer, bool starts_build)
{
    return ask(tracer,
               (Request){REQUEST_ATTACH, (pid_t)syscall(SYS_gettid), .value = starts_build});
}

void tracer_listen(Tracer *tracer, int listener)
{
    ask(tracer, (Request){REQUEST_LISTEN, .value = listener});
    close(listener);
}

void tracer_join_recipe(Tracer *tracer, pid_t pid)
{
    ask(tracer, (Request){REQUEST_JOIN_RECIPE, (pid_t)syscall(SYS_gettid), .value = pid});
}

static bool take_event(Tracer *tracer, Event *event)
{
    Arena *arena = tracer->context->arena;
    EventHeader header;
    const size_t unread = tracer->received.len - tracer->read_size;
    if (unread < sizeof header)
        return false;
    const char *start = tracer->received.at + tracer->read_size;
    memcpy(&header, start, sizeof header);
    if (unread - sizeof header < header.text_size)
        return false;
    tracer->read_size += sizeof header + header.text_size;
    tracer->text.len = 0;
    buffer_add(arena, &tracer->text, start + sizeof header, header.text_size);
    *event = (Event){header.kind, header.pid, header.number, buffer_text(arena, &tracer->text),
                     header.text_size};
    return true;
}

static bool receive(Tracer *tracer, int milliseconds)
{
    Buffer *received = &tracer->received;
    vec_reserve(tracer->context->arena, received, RECEIVED_AT_ONCE);
    memmove(received->at, received->at + tracer->read_size, received->len -= tracer->read_size);
    tracer->read_size = 0;
    if (poll(&(struct pollfd){tracer->socket, POLLIN, 0}, 1, milliseconds) <= 0)
        return false;
    const ssize_t got = read(tracer->socket, received->at + received->len, RECEIVED_AT_ONCE);
    if (got <= 0)
        die("the tracer process has ended");
    received->len += (size_t)got;
    return true;
}

bool tracer_next_event(Tracer *tracer, int milliseconds, Event *event)
{
    bool has_event;
    while (!(has_event = take_event(tracer, event)) && receive(tracer, milliseconds)) {
    }
    halt_if_interrupted(tracer);
    return has_event;
}

void tracer_resume(Tracer *tracer, pid_t pid, ResumeMode how)
{
    send_request(tracer, (Request){REQUEST_RESUME, pid, .value = (int)how});
}

void tracer_end_process(Tracer *tracer, pid_t pid, int status)
{
    send_request(tracer, (Request){REQUEST_RESUME, pid, RESUME_TO_EXIT, status});
}

void tracer_kill(Tracer *tracer, pid_t pid)
{
    send_request(tracer, (Request){REQUEST_SIGNAL, pid, .value = SIGKILL});
}

void tracer_kill_build(Tracer *tracer)
{
    ask(tracer, (Request){REQUEST_STOP, .value = SIGKILL});
    for (Event dropped; tracer_next_event(tracer, 0, &dropped);) {
    }
}
