#include "checks/wrap/tracer.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    FOLLOW_ALL = PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC
};
/* For an interrupted build to remove its half-written files. */
enum { GRACE_SECONDS = 5 };

typedef struct {
    Arena *arena;
    const TraceObserver *observer;
    pthread_mutex_t lock; /* of the rest, which the thread that takes signals uses too */
    pthread_cond_t emptied;
    VEC(pid_t) tasks; /* processes and threads */
    int interruption; /* the signal, or 0 */
} Tracer;

static long request(enum __ptrace_request what, pid_t pid, long value)
{
    return ptrace(what, pid, NULL, value);
}

static void set_known(Tracer *tracer, pid_t pid, bool is_alive)
{
    pthread_mutex_lock(&tracer->lock);
    vec_each (task, &tracer->tasks)
        if (*task == pid)
            *task = tracer->tasks.at[--tracer->tasks.len];
    if (is_alive)
        vec_push(tracer->arena, &tracer->tasks, pid);
    if (!tracer->tasks.len)
        pthread_cond_signal(&tracer->emptied);
    pthread_mutex_unlock(&tracer->lock);
}

static int interruption_of(Tracer *tracer)
{
    pthread_mutex_lock(&tracer->lock);
    const int signal_number = tracer->interruption;
    pthread_mutex_unlock(&tracer->lock);
    return signal_number;
}

/* A compiler's own children are not traced, and its driver passes no signal on to them. */
static void signal_with_descendants(pid_t pid, int signal_number)
{
    Arena *arena = arena_create();
    const Strings list =
        traced_strings(arena, pid, str_format(arena, "task/%d/children", (int)pid));
    const Strings children = str_split(arena, list.len ? list.at[0] : "", " ");
    kill(pid, signal_number);
    vec_each (child, &children)
        signal_with_descendants((pid_t)strtol(*child, NULL, 10), signal_number);
    arena_destroy(arena);
}

static void interrupt(void *data, int signal_number)
{
    Tracer *tracer = data;
    const struct timespec deadline = {.tv_sec = time(NULL) + GRACE_SECONDS};
    pthread_mutex_lock(&tracer->lock);
    tracer->interruption = signal_number;
    vec_each (task, &tracer->tasks)
        signal_with_descendants(*task, signal_number);
    while (tracer->tasks.len &&
           pthread_cond_timedwait(&tracer->emptied, &tracer->lock, &deadline) == 0) {
    }
    vec_each (task, &tracer->tasks)
        signal_with_descendants(*task, SIGKILL);
    pthread_mutex_unlock(&tracer->lock);
}

static void resume_after_exec(Tracer *tracer, pid_t pid)
{
    const TraceChoice choice = tracer->observer->started(tracer->observer->data, pid);
    if (choice == TRACE_END_ONLY)
        request(PTRACE_SETOPTIONS, pid, 0);
    if (choice == TRACE_NO_MORE)
        set_known(tracer, pid, false);
    request(choice == TRACE_NO_MORE ? PTRACE_DETACH : PTRACE_CONT, pid, 0);
}

/* CODE has the signal in its low byte, and the event above that. */
static void resume(Tracer *tracer, pid_t pid, int code)
{
    const int signal_number = code & UCHAR_MAX, event = code >> CHAR_BIT;
    if (event == PTRACE_EVENT_EXEC) {
        resume_after_exec(tracer, pid);
    } else if (event == PTRACE_EVENT_STOP && signal_number != SIGTRAP) {
        request(PTRACE_LISTEN, pid, 0); /* Ctrl-Z: it stays stopped until SIGCONT */
    } else {
        if (event == PTRACE_EVENT_STOP)
            set_known(tracer, pid, true);
        request(PTRACE_CONT, pid, event ? 0 : signal_number);
    }
}

/* What outlives ROOT, as a compiler cache's daemon does, is set free when this program ends. */
static int follow(Tracer *tracer, pid_t root)
{
    int root_status = -1;
    siginfo_t info;
    while ((root_status < 0 || interruption_of(tracer)) &&
           waitid(P_ALL, 0, &info, WEXITED | WNOWAIT | __WALL) == 0) {
        if (info.si_code == CLD_TRAPPED) {
            resume(tracer, info.si_pid, info.si_status);
            continue;
        }
        const int status = info.si_code == CLD_EXITED ? info.si_status : 128 + info.si_status;
        if (!interruption_of(tracer))
            tracer->observer->ended(tracer->observer->data, info.si_pid, status);
        set_known(tracer, info.si_pid, false);
        waitpid(info.si_pid, NULL, __WALL);
        root_status = info.si_pid == root ? status : root_status;
    }
    return root_status;
}

/* The child waits until GATE is closed, and writes its errno to FAILURE if it cannot start. */
static pid_t fork_command(const Context *context, const Strings *argv, bool output_to_stderr,
                          const int gate[2], int failure)
{
    char **words = arena_array(context->arena, char *, argv->len + 1);
    memcpy(words, argv->at, argv->len * sizeof *words);
    const pid_t child = fork();
    if (child != 0)
        return child;
    int reason;
    close(gate[1]);
    (void)!read(gate[0], &reason, sizeof reason);
    if (output_to_stderr)
        dup2(STDERR_FILENO, STDOUT_FILENO);
    cleanup_restore_signals(context->cleanup);
    execvp(words[0], words);
    reason = errno;
    (void)!write(failure, &reason, sizeof reason);
    _exit(EXIT_FAILURE);
}

bool trace_command(const Context *context, const Strings *argv, bool output_to_stderr,
                   const TraceObserver *observer, TracedRun *run, Error *error)
{
    int gate[2], failure[2], reason = 0;
    pid_t root;
    if (pipe2(gate, O_CLOEXEC) != 0 || pipe2(failure, O_CLOEXEC) != 0 ||
        (root = fork_command(context, argv, output_to_stderr, gate, failure[1])) < 0)
        return fail(error, "cannot run %s: %s", argv->at[0], strerror(errno));
    Tracer *tracer = arena_new(context->arena, Tracer);
    *tracer = (Tracer){context->arena, observer, PTHREAD_MUTEX_INITIALIZER,
                       .emptied = PTHREAD_COND_INITIALIZER};
    set_known(tracer, root, true);
    cleanup_before_signal(context->cleanup, interrupt, tracer);
    run->refusal = request(PTRACE_SEIZE, root, FOLLOW_ALL) == 0 ? 0 : errno;
    close(gate[0]);
    close(gate[1]);
    close(failure[1]);
    run->status = follow(tracer, root);
    while (interruption_of(tracer))
        pause();
    cleanup_before_signal(context->cleanup, NULL, NULL);
    const bool has_started = read(failure[0], &reason, sizeof reason) <= 0;
    close(failure[0]);
    return has_started || fail(error, "cannot run %s: %s", argv->at[0], strerror(reason));
}

static const char *proc_path(Arena *arena, pid_t pid, const char *name)
{
    return str_format(arena, "/proc/%d/%s", (int)pid, name);
}

Strings traced_strings(Arena *arena, pid_t pid, const char *name)
{
    Buffer bytes = {0};
    char block[1 << 14];
    const int file = open(proc_path(arena, pid, name), O_RDONLY | O_CLOEXEC);
    for (ssize_t got; file >= 0 && (got = read(file, block, sizeof block)) > 0;)
        buffer_add(arena, &bytes, block, (size_t)got);
    if (file >= 0)
        close(file);
    Strings strings = {0};
    const char *all = buffer_text(arena, &bytes);
    for (const char *at = all; at < all + bytes.len; at += strlen(at) + 1)
        vec_push(arena, &strings, at);
    return strings;
}

const char *traced_link(Arena *arena, pid_t pid, const char *name)
{
    char target[PATH_MAX];
    const ssize_t length = readlink(proc_path(arena, pid, name), target, sizeof target);
    return str_slice(arena, target, length > 0 ? (size_t)length : 0);
}

pid_t traced_parent(Arena *arena, pid_t pid)
{
    const Strings status = traced_strings(arena, pid, "status");
    const char *field = status.len ? strstr(status.at[0], "\nPPid:") : NULL;
    return field ? (pid_t)strtol(field + strlen("\nPPid:"), NULL, 10) : 0;
}
