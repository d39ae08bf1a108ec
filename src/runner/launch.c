/* Spawns the first process of a build, collects its output and waits for it. */
#include "runner/launch.h"

#include "base/pool.h"
#include "tracer/private_view.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { QUIET_MS = 50 };

typedef struct {
    const Launch *launch;
    char **argv, **environment;
    int output, messages, start_error; /* write ends of pipes; the first two may be -1 */
} Child;

/* Runs in the child process: redirects its streams and executes the command. */
static void become(const void *data)
{
    const Child *child = data;
    const Launch *launch = child->launch;
    if (launch->output == OUTPUT_TO_STDERR)
        dup2(STDERR_FILENO, STDOUT_FILENO);
    if (child->output >= 0) {
        dup2(child->output, STDOUT_FILENO);
        dup2(child->messages >= 0 ? child->messages : child->output, STDERR_FILENO);
    }
    if (launch->output == OUTPUT_CAPTURED) {
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        /* Detach from the terminal, so that a prompt on /dev/tty fails instead of waiting. */
        ioctl(open("/dev/tty", O_RDONLY | O_CLOEXEC), TIOCNOTTY);
        if (!launch->skips_messages)
            view_report_messages();
        /* The kernel would write a core file to the real directory, bypassing the view. */
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    }
    if (!launch->dir || chdir(launch->dir) == 0)
        execvpe(child->argv[0], child->argv, child->environment);
    (void)!write(child->start_error, &errno, sizeof errno);
}

/* Reads a block from PIPE and echoes it to COPY, unless that is -1. Returns false at EOF. */
static bool take_output(Launch *launch, int pipe, int copy)
{
    char block[1 << 16];
    const ssize_t size = read(pipe, block, sizeof block);
    for (ssize_t done = 0, written = 0; copy >= 0 && done < size && written >= 0; done += written)
        written = write(copy, block + done, (size_t)(size - done));
    for (ssize_t i = 0; launch->console_limit && i < size; i++)
        if (!block[i])
            block[i] = ' ';
    if (size > 0 && launch->console.len < launch->console_limit)
        buffer_add(launch->context->arena, &launch->console, block, (size_t)size);
    launch->is_console_full = launch->console_limit && launch->console.len >= launch->console_limit;
    return size > 0;
}

/* Stops soon after PID has exited, since a daemon that it started may keep the pipes open. */
static void read_output(Launch *launch, int output, int messages, pid_t pid)
{
    enum { MAX_LAST_READS = 32 };
    struct pollfd pipes[] = {{output, POLLIN, 0}, {messages, POLLIN, 0}};
    const int copies[] = {launch->output == OUTPUT_CAPTURED ? -1
                          : launch->output == OUTPUT_KEPT   ? STDOUT_FILENO
                                                            : STDERR_FILENO,
                          STDERR_FILENO};
    siginfo_t ending = {0};
    for (int last_reads = 0;
         (pipes[0].fd >= 0 || pipes[1].fd >= 0) && last_reads < MAX_LAST_READS;) {
        const bool has_ended =
            waitid(P_PID, (id_t)pid, &ending, WEXITED | WNOWAIT | WNOHANG) != 0 || ending.si_pid;
        last_reads += has_ended;
        if (poll(pipes, COUNT_OF(pipes), has_ended ? 0 : QUIET_MS) <= 0)
            continue;
        for (size_t i = 0; i < COUNT_OF(pipes); i++)
            if (pipes[i].revents && !take_output(launch, pipes[i].fd, copies[i]))
                pipes[i].fd = -1;
    }
}

static void close_if_open(int descriptor)
{
    if (descriptor >= 0)
        close(descriptor);
}

static void *run(void *data)
{
    Launch *launch = data;
    const Context *context = launch->context;
    const bool is_captured = launch->output == OUTPUT_CAPTURED;
    const bool is_relayed = !is_captured && launch->console_limit;
    int output[2] = {-1, -1}, messages[2] = {-1, -1}, errors[2] = {-1, -1};
    launch->ptrace_error = tracer_attach(launch->tracer, true);
    pid_t pid = -1;
    if (pipe2(errors, O_CLOEXEC | O_NONBLOCK) == 0 &&
        (!(is_captured || is_relayed) || pipe2(output, O_CLOEXEC) == 0) &&
        (!is_relayed || pipe2(messages, O_CLOEXEC) == 0))
        pid = cleanup_spawn(context->cleanup, is_captured, become,
                            &(Child){launch, strings_for_exec(context->arena, &launch->argv),
                                     strings_for_exec(context->arena, &launch->environment),
                                     output[1], messages[1], errors[1]});
    launch->start_error = pid < 0 ? errno : 0;
    close_if_open(output[1]);
    close_if_open(messages[1]);
    read_output(launch, output[0], messages[0], pid);
    close_if_open(output[0]);
    close_if_open(messages[0]);
    const int status = pid < 0 ? 0 : cleanup_reap(context->cleanup, pid);
    if (errors[0] >= 0) {
        (void)!read(errors[0], &launch->start_error, sizeof launch->start_error);
        close(errors[0]);
        close(errors[1]);
    }
    launch->status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    launch->has_ended = true;
    return NULL;
}

void launch_start(Launch *launch)
{
    launch->thread = thread_start(run, launch);
}

void launch_finish(Launch *launch)
{
    pthread_join(launch->thread, NULL);
}
