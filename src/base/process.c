#include "base/process.h"

#include "base/clock.h"
#include "base/environment.h"
#include "base/escape.h"
#include "base/path.h"
#include "base/shell.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

/* The pipes: the child's standard output and error, and one that carries errno if exec() fails. */
enum { OUT, ERR, START, PIPE_COUNT };
enum { READ_END, WRITE_END };
enum { BLOCK_SIZE = 65536, OUTPUT_LIMIT = PROCESS_OUTPUT_LIMIT_MIB << 20 };

typedef struct {
    const Process *process;
    const Sandbox *sandbox; /* or NULL */
    unsigned timeout_seconds;
    char **argv, **environment;
    pid_t pid;
    bool has_timed_out;
    int pipes[PIPE_COUNT][2];
    Buffer received[PIPE_COUNT];
} Child;

static const char *title(const Process *process)
{
    return process->title ? process->title : process->argv.at[0];
}

static bool make_environment(const Context *context, Arena *arena, const Process *process,
                             Strings *environment, Error *error)
{
    if (process->whole_environment) {
        *environment = *process->whole_environment;
        return true;
    }
    *environment = environment_current(arena);
    if (!process->transparent) {
        const char *scratch = cleanup_scratch(context->cleanup, error);
        if (!scratch)
            return false;
        environment_set(arena, environment, str_format(arena, "TMPDIR=%s", scratch));
        environment_set(arena, environment, "LC_ALL=C");
        /* ccache would fail in the sandbox, where it cannot write to its cache. */
        environment_set(arena, environment, "CCACHE_DISABLE=1");
    }
    /* Makefiles use $(PWD) as the directory that make runs in. */
    if (process->dir && *process->dir == '/')
        environment_set(arena, environment, str_format(arena, "PWD=%s", process->dir));
    vec_each (setting, &process->environment)
        environment_set(arena, environment, *setting);
    return true;
}

static void exec_child(const void *data)
{
    const Child *child = data;
    const Process *process = child->process;
    if (!process->transparent) {
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        dup2(child->pipes[OUT][WRITE_END], STDOUT_FILENO);
    }
    dup2(child->pipes[ERR][WRITE_END], STDERR_FILENO);
    if ((!child->sandbox || sandbox_enter(child->sandbox)) &&
        (!process->dir || chdir(process->dir) == 0))
        execvpe(process->program ? process->program : child->argv[0], child->argv,
                child->environment);
    const int reason = errno;
    (void)!write(child->pipes[START][WRITE_END], &reason, sizeof reason);
}

static void close_ends(const Child *child, int end)
{
    for (int i = 0; i < PIPE_COUNT; i++)
        if (child->pipes[i][end] >= 0)
            close(child->pipes[i][end]);
}

static bool start(const Context *context, Arena *arena, Child *child, Error *error)
{
    const Process *process = child->process;
    Strings environment = {0};
    if (!make_environment(context, arena, process, &environment, error))
        return false;
    if (!process->transparent && !process->runs_unsandboxed &&
        sandbox_is_available(context->sandbox))
        child->sandbox = context->sandbox;
    child->argv = strings_for_exec(arena, &process->argv);
    child->environment = strings_for_exec(arena, &environment);
    bool has_pipes = true;
    memset(child->pipes, -1, sizeof child->pipes);
    for (int i = 0; i < PIPE_COUNT && has_pipes; i++)
        has_pipes = pipe2(child->pipes[i], O_CLOEXEC) == 0;
    child->pid =
        has_pipes ? cleanup_spawn(context->cleanup, !process->transparent, exec_child, child) : -1;
    const int reason = errno;
    close_ends(child, WRITE_END);
    if (child->pid > 0)
        return true;
    close_ends(child, READ_END);
    return fail(error, "cannot run %s: %s", child->argv[0], strerror(reason));
}

static bool is_full(const Buffer *buffer)
{
    return buffer->len > OUTPUT_LIMIT;
}

/* Uses realloc(), because an arena would keep every outgrown copy of a huge output. */
static void append_output(Buffer *buffer, const char *block, size_t size)
{
    const size_t length = buffer->len + size;
    if (length > buffer->cap) {
        buffer->cap = 2 * length < OUTPUT_LIMIT ? 2 * length : OUTPUT_LIMIT + BLOCK_SIZE;
        char *grown = realloc(buffer->at, buffer->cap);
        if (!grown)
            die("out of memory");
        buffer->at = grown;
    }
    memcpy(buffer->at + buffer->len, block, size);
    buffer->len = length;
}

/* Copies BUFFER into the arena, and frees it. Of output past the limit, only the start is kept. */
static char *take_output(Arena *arena, Buffer *buffer)
{
    char *text =
        str_slice(arena, buffer->at ? buffer->at : "", is_full(buffer) ? BLOCK_SIZE : buffer->len);
    free(buffer->at);
    return text;
}

/* Reads one block from a pipe of the child. Returns false at the end of the stream. */
static bool receive(Child *child, int stream)
{
    char block[BLOCK_SIZE];
    const ssize_t got = read(child->pipes[stream][READ_END], block, sizeof block);
    if (got <= 0)
        return got < 0 && errno == EINTR;
    if (child->process->transparent && stream == ERR)
        fwrite(block, 1, (size_t)got, stderr);
    if (!is_full(&child->received[stream]))
        append_output(&child->received[stream], block, (size_t)got);
    return true;
}

static bool has_ended(pid_t pid)
{
    siginfo_t ending = {0};
    return waitid(P_PID, (id_t)pid, &ending, WEXITED | WNOWAIT | WNOHANG) != 0 || ending.si_pid;
}

/*
 * Reads until the child has exited and its output is drained. Waiting for the pipes to close would
 * not do: a child may hang after closing them, or pass them to a daemon, as compiler caches do.
 */
static bool collect(Child *child, Error *error)
{
    enum { QUIET_MS = 100 };
    const char *name = title(child->process);
    const bool limited = !child->process->transparent;
    const long long deadline = clock_milliseconds() + 1000LL * child->timeout_seconds;
    struct pollfd streams[PIPE_COUNT];
    for (int i = 0; i < PIPE_COUNT; i++)
        streams[i] = (struct pollfd){.fd = child->pipes[i][READ_END], .events = POLLIN};
    for (int open_count = PIPE_COUNT; open_count || limited;) {
        const bool ended = has_ended(child->pid);
        if (poll(streams, PIPE_COUNT, ended ? 0 : open_count ? QUIET_MS : 1) <= 0 && ended)
            break;
        for (int i = 0; i < PIPE_COUNT; i++) {
            if (streams[i].revents && !receive(child, i)) {
                streams[i].fd = -1;
                open_count--;
            }
            if (limited && is_full(&child->received[i]))
                return fail(error, "%s printed more than the limit of %d MiB", name,
                            PROCESS_OUTPUT_LIMIT_MIB);
        }
        child->has_timed_out = limited && clock_milliseconds() > deadline;
        if (child->has_timed_out)
            return fail(error, "%s did not finish within %u s%s", name, child->timeout_seconds,
                        child->process->timeout_seconds ? "" : " (see --timeout)");
    }
    return true;
}

const char *outcome_disk_full_error(const Outcome *outcome)
{
    const char *const reasons[] = {strerror(ENOSPC), strerror(EDQUOT), strerror(EFBIG),
                                   "File size limit exceeded"};
    if (outcome->signal == SIGXFSZ)
        return reasons[COUNT_OF(reasons) - 1];
    array_each (reason, reasons)
        if (outcome->status && strstr(outcome->err, *reason))
            return *reason;
    return NULL;
}

static bool fail_to_start(const Process *process, int reason, Error *error)
{
    struct statvfs disk;
    const char *program = process->argv.at[0];
    const bool is_forbidden =
        reason == EACCES && statvfs(program, &disk) == 0 && (disk.f_flag & ST_NOEXEC);
    return fail(
        error, "cannot run %s: %s", program,
        is_forbidden
            ? "its file system is mounted noexec (for test programs, set TMPDIR to another directory)"
            : strerror(reason));
}

bool process_run(const Context *context, Arena *arena, const Process *process, Outcome *outcome,
                 Error *error)
{
    if (context->verbose)
        context_trace(context, "run: %s%s%s", shell_join(arena, &process->argv),
                      process->dir ? "  # in " : "", process->dir ? process->dir : "");
    Child child = {.process = process, .timeout_seconds = process->timeout_seconds};
    if (!child.timeout_seconds)
        child.timeout_seconds = context->timeout_seconds;
    if (!start(context, arena, &child, error))
        return false;
    const bool finished = collect(&child, error);
    if (!finished)
        kill(-child.pid, SIGKILL);
    close_ends(&child, READ_END);
    const int status = cleanup_reap(context->cleanup, child.pid);
    outcome->out = take_output(arena, &child.received[OUT]);
    outcome->err = without_colour(arena, take_output(arena, &child.received[ERR]));
    const char *start_error = take_output(arena, &child.received[START]);
    if (child.received[START].len == sizeof(int)) {
        int reason;
        memcpy(&reason, start_error, sizeof reason);
        return fail_to_start(process, reason, error);
    }
    outcome->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    outcome->status = outcome->signal ? 128 + outcome->signal : WEXITSTATUS(status);
    outcome->has_timed_out = child.has_timed_out;
    const char *disk_error =
        finished && !process->transparent ? outcome_disk_full_error(outcome) : NULL;
    if (disk_error)
        return fail(error, "%s ran out of disk space under TMPDIR: %s", title(process), disk_error);
    return finished;
}

bool process_exec(const Context *context, Strings argv, Error *error)
{
    cleanup_restore_signals(context->cleanup);
    execvp(argv.at[0], strings_for_exec(context->arena, &argv));
    return fail(error, "cannot run %s: %s", argv.at[0], strerror(errno));
}

char *process_output(const Context *context, Arena *arena, Strings argv, Error *error)
{
    Outcome outcome;
    if (!process_run(context, arena, &(Process){.argv = argv}, &outcome, error))
        return NULL;
    if (outcome.status == 0)
        return outcome.out;
    error_set(error, "%s failed: %s", path_base(argv.at[0]), outcome_reason(arena, &outcome));
    return NULL;
}

const char *outcome_reason(Arena *arena, const Outcome *outcome)
{
    const Strings lines = str_split(arena, *outcome->err ? outcome->err : outcome->out, "\n");
    vec_each (line, &lines) {
        if (str_starts(*line, "CMake Error at ") && line < vec_last(&lines))
            return str_format(arena, "%s %s", *line, str_trim(arena, line[1]));
        if (strcasestr(*line, "error:") || strstr(*line, "fatal") || strstr(*line, "*** "))
            /* collect2 only reports that ld failed. The line before it gives the reason. */
            return str_starts(*line, "collect2:") && line > lines.at ? line[-1] : *line;
    }
    if (outcome->signal)
        return str_format(arena, "ended by a signal: %s", strsignal(outcome->signal));
    return lines.len ? *vec_last(&lines) : str_format(arena, "exit status %d", outcome->status);
}
