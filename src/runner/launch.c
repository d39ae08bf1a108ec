#include "runner/launch.h"

#include "base/pool.h"
#include "tracer/private_view.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { QUIET_MS = 50 };

typedef struct {
    const Launch *launch;
    char **argv, **environment;
    int output, start_error; /* pipes */
} Child;

static void become(const void *data)
{
    const Child *child = data;
    const Launch *launch = child->launch;
    if (launch->output == OUTPUT_TO_STDERR)
        dup2(STDERR_FILENO, STDOUT_FILENO);
    if (launch->output == OUTPUT_CAPTURED) {
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        dup2(child->output, STDOUT_FILENO);
        dup2(child->output, STDERR_FILENO);
        view_report_messages();
        /* The kernel would write a core file itself, into the real folder. */
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    }
    if (!launch->dir || chdir(launch->dir) == 0)
        execvpe(child->argv[0], child->argv, child->environment);
    (void)!write(child->start_error, &errno, sizeof errno);
}

/* A daemon may keep the pipe open after the build has ended. */
static void discard_output(int pipe, pid_t pid)
{
    char block[1 << 16];
    siginfo_t ending = {0};
    while (waitid(P_PID, (id_t)pid, &ending, WEXITED | WNOWAIT | WNOHANG) == 0 && !ending.si_pid)
        if (poll(&(struct pollfd){pipe, POLLIN, 0}, 1, QUIET_MS) > 0 &&
            read(pipe, block, sizeof block) == 0)
            return;
}

static void *run(void *data)
{
    Launch *launch = data;
    const Context *context = launch->context;
    const bool is_captured = launch->output == OUTPUT_CAPTURED;
    int output[2] = {-1, -1}, errors[2] = {-1, -1};
    launch->refusal = tracer_attach(launch->tracer, true);
    pid_t pid = -1;
    if (pipe2(errors, O_CLOEXEC | O_NONBLOCK) == 0 &&
        (!is_captured || pipe2(output, O_CLOEXEC) == 0))
        pid = cleanup_spawn(context->cleanup, is_captured, become,
                            &(Child){launch, strings_for_exec(context->arena, &launch->argv),
                                     strings_for_exec(context->arena, &launch->environment),
                                     output[1], errors[1]});
    launch->start_error = pid < 0 ? errno : 0;
    if (output[0] >= 0) {
        close(output[1]);
        discard_output(output[0], pid);
        close(output[0]);
    }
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
