/*
 * The private view lets a build run to its end without changing any real file.
 *
 * 1. private_view_run() starts a tracer, and a thread that attaches itself to the tracer and
 *    installs a seccomp filter. Everything that the thread starts inherits both.
 * 2. The filter stops each system call that takes a path (view/calls.c). Calls that only read take
 *    a faster route where the kernel has one (view/notifications.c).
 * 3. The tracer process resolves the path in an overlay that it keeps in memory (view/overlay.c).
 * 4. A handler (view/reading.c, writing.c or executing.c) lets the call through, answers it, or
 *    redirects it to the upper directory. A real file is copied there before it is first changed
 *    (view/changes.c).
 *
 * This needs no privilege and no namespace, which containers and clusters often refuse. Since the
 * tracer sees every lookup, it also knows the inputs of a compile (view/recording.c) and the recipe
 * that wrote each file (view/provenance.c). The view_* functions here fetch that information
 * through the queries of view/query.h.
 */
#include "tracer/private_view.h"

#include "base/pool.h"
#include "tracer/view/calls.h"
#include "tracer/view/notifications.h"
#include "tracer/view/query.h"

#include <errno.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef struct {
    PrivateView view;
    void (*work)(const PrivateView *, void *);
    void *data;
    Error *error;
    bool has_run;
} ViewThread;

static long query(ViewQuery what, const void *buffer, size_t size)
{
    return syscall(SYS_readlinkat, VIEW_QUERY_DESCRIPTOR, (long)what, buffer, size);
}

/* An outer sandbox may allow ptrace, and still keep the tracer from redirecting calls. */
static bool redirection_works(void)
{
    return query(QUERY_STOP_RECORDING, NULL, 0) == 0 && access("/proc/self/cwd/", F_OK) == 0 &&
           access("/", F_OK) == 0;
}

static bool enter_view(Tracer *tracer, Error *error)
{
    if (!TRACEE_HAS_REGISTERS)
        return fail(error, "it is supported only on x86-64 and AArch64");
    if (access("/proc/self/cwd", F_OK) != 0)
        return fail(error, "/proc is not mounted");
    const int refusal = tracer_attach(tracer, false);
    if (refusal)
        return fail(error, "ptrace is not permitted here (%s)", strerror(refusal));
    if (!calls_install_filter())
        return fail(error, "seccomp filters are not permitted here (%s)", strerror(errno));
    const int listener = notifications_start();
    if (listener >= 0)
        tracer_listen(tracer, listener);
    return redirection_works() || fail(error, "system calls cannot be redirected here");
}

static void *run_inside(void *data)
{
    ViewThread *thread = data;
    thread->has_run = enter_view(thread->view.tracer, thread->error);
    if (thread->has_run)
        thread->work(&thread->view, thread->data);
    return NULL;
}

ViewResult private_view_run(const Context *context, ViewFolders folders,
                            void (*work)(const PrivateView *view, void *data), void *data,
                            Error *error)
{
    folders.upper_dir = context_scratch(context, "view", error);
    Context *inside = arena_new(context->arena, Context);
    *inside = *context;
    inside->sandbox = sandbox_of_private_view(context->arena);
    ViewThread thread = {{inside, NULL}, work, data, .error = error};
    if (!folders.upper_dir || !(thread.view.tracer = tracer_start(context, &folders, error)))
        return VIEW_FAILED;
    pthread_join(thread_start(run_inside, &thread), NULL);
    tracer_end(thread.view.tracer);
    return thread.has_run ? VIEW_RAN : VIEW_UNAVAILABLE;
}

static bool query_bytes(Arena *arena, ViewQuery what, Buffer *bytes)
{
    enum { USUAL_SIZE = 1 << 17 };
    *bytes = (Buffer){0};
    long size = USUAL_SIZE;
    while (size >= 0 && (size_t)size >= bytes->cap) {
        vec_reserve(arena, bytes, (size_t)size + 1);
        size = query(what, bytes->at, bytes->cap);
    }
    bytes->len = size < 0 ? 0 : (size_t)size;
    return size >= 0;
}

static Strings query_paths(Arena *arena, ViewQuery what)
{
    Buffer bytes;
    query_bytes(arena, what, &bytes);
    return strings_unpack(arena, bytes.at, bytes.len);
}

void view_start_recording(void)
{
    query(QUERY_START_RECORDING, NULL, 0);
}

bool view_stop_recording(Arena *arena, FileAccesses *accesses)
{
    const bool is_stable = query_bytes(arena, QUERY_RECORDED_INPUTS, &accesses->inputs);
    accesses->outputs = query_paths(arena, QUERY_RECORDED_OUTPUTS);
    query(QUERY_STOP_RECORDING, NULL, 0);
    return is_stable;
}

bool view_inputs_unchanged(const char *inputs, size_t size)
{
    return query(QUERY_INPUTS_UNCHANGED, inputs, size) == 1;
}

Strings view_input_paths(Arena *arena, const Buffer *inputs)
{
    const Strings paths = strings_unpack(arena, inputs->at, inputs->len);
    vec_each (path, &paths)
        *path += FINGERPRINT_LENGTH;
    return paths;
}

WatchState view_start_watching(void)
{
    const unsigned long answer = (unsigned long)query(QUERY_START_WATCHING, NULL, 0);
    return (WatchState){answer / 2, answer % 2};
}

void view_stop_watching(void)
{
    query(QUERY_STOP_WATCHING, NULL, 0);
}

StandInNumbers view_refused_stand_ins(Arena *arena)
{
    Buffer bytes;
    query_bytes(arena, QUERY_REFUSED_STAND_INS, &bytes);
    return (StandInNumbers){(void *)bytes.at, .len = bytes.len / sizeof(size_t)};
}

const char *view_raced_file(Arena *arena)
{
    const Strings paths = query_paths(arena, QUERY_RACED_FILE);
    return paths.len ? paths.at[0] : NULL;
}

Strings view_examined_files(Arena *arena)
{
    return query_paths(arena, QUERY_EXAMINED_FILES);
}

Strings view_missing_files(Arena *arena)
{
    return query_paths(arena, QUERY_MISSING_FILES);
}

void view_report_messages(void)
{
    calls_install_output_filter();
}
