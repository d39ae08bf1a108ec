/*
 * Terminating signals are blocked in every thread, and one thread receives them with sigwait(). The
 * cleanup therefore runs as ordinary code, without the restrictions of a signal handler.
 */
#include "base/cleanup.h"

#include "base/file.h"
#include "base/pool.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_CHILDREN = 2048, REMOVAL_TRIES = 20, REMOVAL_PAUSE_US = 10000 };

/* The sizes are fixed, so that the cleanup still works when memory has run out. */
struct Cleanup {
    pthread_mutex_t lock;
    pid_t owner; /* a forked child inherits this struct, and must not clean up */
    sem_t thread_started;
    sigset_t watched, mask_at_start;
    sighandler_t pipe_action, size_action; /* the original ones of SIGPIPE and SIGXFSZ */
    char scratch[PATH_MAX];
    pid_t targets[MAX_CHILDREN]; /* as kill() takes them: negative for a group */
    size_t target_count;
    void (*before_signal)(void *, int);
    void *before_signal_data;
};

/* Returns with the lock held, so that no thread can start another child before we exit. */
static void clean_up(Cleanup *cleanup, int signal_number)
{
    pthread_mutex_lock(&cleanup->lock);
    for (size_t i = 0; i < cleanup->target_count; i++) {
        const pid_t target = cleanup->targets[i];
        /* The user's own command gets the original signal, so that it can clean up too. */
        kill(target, target < 0 ? SIGKILL : signal_number);
    }
    for (size_t i = 0; i < cleanup->target_count; i++)
        waitpid(abs(cleanup->targets[i]), NULL, 0);
    /* Retry, because a grandchild that is being killed may still create a file. */
    for (int try = 0; *cleanup->scratch && !dir_remove(cleanup->scratch) && try < REMOVAL_TRIES;
         try++)
        usleep(REMOVAL_PAUSE_US);
}

static void at_exit(int status, void *shared)
{
    (void)status;
    Cleanup *cleanup = shared;
    if (getpid() == cleanup->owner)
        clean_up(cleanup, SIGTERM);
}

static void *await_signal(void *shared)
{
    Cleanup *cleanup = shared;
    int signal_number = SIGTERM;
    sem_post(&cleanup->thread_started);
    sigwait(&cleanup->watched, &signal_number);
    pthread_mutex_lock(&cleanup->lock);
    void (*const action)(void *, int) = cleanup->before_signal;
    void *const data = cleanup->before_signal_data;
    pthread_mutex_unlock(&cleanup->lock);
    if (action)
        action(data, signal_number);
    clean_up(cleanup, signal_number);
    pthread_sigmask(SIG_UNBLOCK, &cleanup->watched, NULL);
    raise(signal_number); /* so that the shell sees a death by this signal */
    return NULL;
}

/* Takes over a signal unless it is ignored or handled already, as under nohup or a profiler. */
static void watch(Cleanup *cleanup, int signal_number)
{
    struct sigaction action;
    if (sigaction(signal_number, NULL, &action) == 0 && action.sa_handler == SIG_DFL)
        sigaddset(&cleanup->watched, signal_number);
}

Cleanup *cleanup_start(void)
{
    static const int fatal_signals[] = {SIGINT,    SIGTERM, SIGHUP,  SIGQUIT,  SIGUSR1,
                                        SIGUSR2,   SIGABRT, SIGALRM, SIGXCPU,  SIGPROF,
                                        SIGVTALRM, SIGIO,   SIGPWR,  SIGSTKFLT};
    Cleanup *cleanup = calloc(1, sizeof *cleanup);
    if (!cleanup)
        die("out of memory");
    pthread_mutex_init(&cleanup->lock, NULL);
    cleanup->owner = getpid();
    sigemptyset(&cleanup->watched);
    array_each (signal_number, fatal_signals)
        watch(cleanup, *signal_number);
    for (int signal_number = SIGRTMIN; signal_number <= SIGRTMAX; signal_number++)
        watch(cleanup, signal_number);
    pthread_sigmask(SIG_BLOCK, &cleanup->watched, &cleanup->mask_at_start);
    /* Turn a closed pipe or a file size limit into a failed write, so that we can clean up. */
    cleanup->pipe_action = signal(SIGPIPE, SIG_IGN);
    cleanup->size_action = signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL); /* if it were ignored, children would have no exit status */
    on_exit(at_exit, cleanup);
    /*
     * Wait for the thread: while starting, it holds AddressSanitizer locks that fork() would copy.
     */
    sem_init(&cleanup->thread_started, 0, 0);
    pthread_detach(thread_start(await_signal, cleanup));
    while (sem_wait(&cleanup->thread_started) != 0) {
    }
    return cleanup;
}

static bool make_scratch(char scratch[PATH_MAX], Error *error)
{
    const char *parent = getenv("TMPDIR");
    if (!parent || !*parent)
        parent = "/tmp";
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof pattern, "%s/cuda-probe.XXXXXX", parent);
    if (mkdtemp(pattern) && realpath(pattern, scratch))
        return true;
    *scratch = '\0';
    return fail(error,
                "cannot make a scratch directory in %s: %s (set TMPDIR to a writable directory)",
                parent, strerror(errno));
}

const char *cleanup_scratch(Cleanup *cleanup, Error *error)
{
    pthread_mutex_lock(&cleanup->lock);
    const bool exists = *cleanup->scratch || make_scratch(cleanup->scratch, error);
    pthread_mutex_unlock(&cleanup->lock);
    return exists ? cleanup->scratch : NULL;
}

void cleanup_before_signal(Cleanup *cleanup, void (*action)(void *, int), void *data)
{
    pthread_mutex_lock(&cleanup->lock);
    cleanup->before_signal = action;
    cleanup->before_signal_data = data;
    pthread_mutex_unlock(&cleanup->lock);
}

void cleanup_restore_signals(const Cleanup *cleanup)
{
    signal(SIGPIPE, cleanup->pipe_action);
    signal(SIGXFSZ, cleanup->size_action);
    pthread_sigmask(SIG_SETMASK, &cleanup->mask_at_start, NULL);
}

/* Uses vfork(), because fork() would copy our large page tables for every compile. */
pid_t cleanup_spawn(Cleanup *cleanup, bool own_group, void (*exec_child)(const void *),
                    const void *data)
{
    pthread_mutex_lock(&cleanup->lock);
    errno = EAGAIN;
    pid_t child = -1;
    if (cleanup->target_count < MAX_CHILDREN)
        child = vfork();
    if (child == 0) {
        /* NOLINTBEGIN(clang-analyzer-unix.Vfork): on Linux, system calls are safe here */
        if (own_group)
            setpgid(0, 0);
        cleanup_restore_signals(cleanup);
        exec_child(data);
        /* NOLINTEND(clang-analyzer-unix.Vfork) */
        _exit(EXIT_FAILURE);
    }
    if (child > 0)
        cleanup->targets[cleanup->target_count++] = own_group ? -child : child;
    pthread_mutex_unlock(&cleanup->lock);
    return child;
}

int cleanup_reap(Cleanup *cleanup, pid_t child)
{
    /*
     * Leave the child a zombie until it is untracked, so that its pid cannot be reused meanwhile.
     */
    siginfo_t ending;
    while (waitid(P_PID, (id_t)child, &ending, WEXITED | WNOWAIT) != 0 && errno == EINTR) {
    }
    pthread_mutex_lock(&cleanup->lock);
    for (size_t i = 0; i < cleanup->target_count; i++) {
        if (cleanup->targets[i] == -child)
            kill(-child, SIGKILL);
        if (abs(cleanup->targets[i]) == child)
            cleanup->targets[i] = cleanup->targets[--cleanup->target_count];
    }
    int status = 0;
    waitpid(child, &status, 0);
    pthread_mutex_unlock(&cleanup->lock);
    return status;
}
