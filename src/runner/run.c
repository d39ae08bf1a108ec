/*
 * Runs a build under the tracer, and returns its exit status and a list of its failures.
 *
 * 1. launch.c starts the build command on a traced thread.
 * 2. The tracer reports each fork, exec, error message and exit. processes.c builds a tree of
 *    processes and recipes from these events, and step.c recognizes the compiles and links, which
 *    are called steps.
 * 3. A process is held at each exec, and most are resumed at once. If a shortcut may apply
 *    (shortcuts/), the process stays held while a worker thread tries it. If the shortcut succeeds,
 *    the process exits with status 0 without having run. Otherwise it runs unchanged, so a failed
 *    shortcut costs time but never changes the result.
 * 4. In a private view, a recipe that takes too long or prints too much is killed.
 * 5. At the end, processes.c decides which failures count.
 *
 * Tracing, unlike wrappers on PATH, sees every compiler however the build invokes it.
 */
#include "runner/run.h"

#include "base/clock.h"
#include "base/environment.h"
#include "base/escape.h"
#include "base/path.h"
#include "base/pool.h"
#include "base/shell.h"
#include "runner/launch.h"
#include "runner/programs.h"
#include "runner/view_environment.h"
#include "tracer/tracee.h"

enum { TICK_MS = 100, MAX_TOOL_STARTS = 100, MAX_RECIPE_DEPTH = 100, STATUS_NOT_RUN = 126 };

typedef struct {
    const Context *context;
    const BuildRequest *request;
    BuildResult *result;
    Tracer *tracer;
    WorkQueue *workers;
    pthread_mutex_t lock; /* protects the result and the members below */
    BuildProcesses processes;
    Map linked;                    /* the files that the build has linked */
    Map ptrace_answers;            /* for program_needs_ptrace() */
    const BuildProcess *configure; /* the process of result->configure */
    bool has_ended;
} Run;

/* A process that has just started a program. */
typedef struct {
    Run *run;
    BuildProcess *process;
    HeldCommand command;
} HeldProcess;

static void destroy_arena(void *arena)
{
    arena_destroy(arena);
}

static void keep_failed_probe(Run *run, BuildProcess *process)
{
    enum { MAX_PROBES = 4096 };
    Arena *arena = run->context->arena;
    BuildStep *step = process->step;
    FailedProbe probe = {
        .messages = without_colour(arena, buffer_text(step->arena, &process->step_messages))};
    vec_each (word, &step->argv)
        vec_push(arena, &probe.argv, str_copy(arena, *word));
    if (run->result->console.failed_probes.len < MAX_PROBES)
        vec_push(arena, &run->result->console.failed_probes, probe);
}

static void end_step(Run *run, BuildProcess *process, int status)
{
    const BuildRequest *request = run->request;
    BuildStep *step = process->step;
    const bool counts = !step_is_probe(step);
    process->recipe->progress_at = clock_milliseconds();
    if (status && request->keeps_console && request->view && !request->skips_messages)
        keep_failed_probe(run, process);
    const BuildFailure *failure =
        counts ? process_note_step_end(&run->processes, process, status) : NULL;
    if (counts)
        ++*(step_links(step) ? &run->result->links : &run->result->compiles);
    const bool is_reported = failure || (counts && !status && process->configure_depth < 2);
    if (is_reported && request->step_ended)
        request->step_ended(request->data, step, failure);
    if (is_reported && !status && step->line.action == ACTION_LINK)
        map_add(run->context->arena, &run->linked, step->output);
    if (failure || (is_reported && step_links(step)))
        arena_defer(run->context->arena, destroy_arena, step->arena);
    else
        arena_destroy(step->arena);
    process->step = NULL;
}

static void note_stop(Run *run, Recipe *recipe, const char *why)
{
    recipe->external_cause = run->result->stop_reason = str_copy(run->context->arena, why);
    recipe->progress_at = clock_milliseconds();
    run->processes.stopped = run->processes.stopped ? run->processes.stopped : recipe;
}

static void stop_recipe(Run *run, Recipe *recipe, const char *why)
{
    note_stop(run, recipe, why);
    vec_each (entry, &run->processes.by_pid.entries) {
        const BuildProcess *process = entry->value;
        if (!process->has_ended && process->recipe == recipe && process != recipe->process)
            run->result->stopped_program = process->name;
    }
    tracer_kill(run->tracer, recipe->process->pid);
}

static ResumeMode resumption_of(Run *run, const HeldProcess *held)
{
    const HeldCommand *command = &held->command;
    const pid_t pid = held->process->pid;
    if (command->step)
        return step_links(command->step) ? RESUME_AS_LINK : RESUME_AS_STEP;
    if (held->process->tool)
        return RESUME_AS_BUILD_TOOL;
    /* A program made by the build may use ptrace in ways we cannot detect, so it runs untraced. */
    const bool is_left_alone =
        !run->request->view &&
        (map_has(&run->linked, proc_link(command->arena, pid, "exe")) ||
         program_needs_ptrace(run->context->arena, &run->ptrace_answers, pid, &command->argv));
    const bool is_copier = held->process->libtool_target || held->process->extracts_symbols ||
                           program_copies_objects(&command->argv);
    return is_left_alone ? RESUME_UNTRACED : is_copier ? RESUME_AS_COPIER : RESUME_PLAIN;
}

/* Resumes the process. HELD is freed, unless the process is a step, which owns its arena. */
static void let_run(Run *run, HeldProcess *held)
{
    BuildProcess *process = held->process;
    const ResumeMode how = resumption_of(run, held);
    process->step = held->command.step;
    process->has_ended |= how == RESUME_UNTRACED;
    if (!process->step)
        arena_destroy(held->command.arena);
    if (how == RESUME_UNTRACED && process->recipe->process == process && process->parent)
        process->recipe->is_query = true; /* its exit status will not be seen */
    tracer_resume(run->tracer, process->pid, how);
}

static void skip_with_success(Run *run, HeldProcess *held)
{
    BuildProcess *process = held->process;
    process->step = held->command.step;
    if (process->step) {
        process->step->took_shortcut = true;
        end_step(run, process, 0);
    } else {
        arena_destroy(held->command.arena);
    }
    tracer_end_process(run->tracer, process->pid, 0);
}

/* Runs on a worker thread. */
static void try_shortcut(void *data)
{
    HeldProcess *held = data;
    Run *run = held->run;
    BuildProcess *process = held->process;
    Error error;
    tracer_join_recipe(run->tracer, process->pid);
    const ShortcutResult result = shortcuts_run(run->request->shortcuts, &held->command, &error);
    pthread_mutex_lock(&run->lock);
    process->recipe->inner_count--;
    process->recipe->progress_at = clock_milliseconds();
    process->runs_unchanged = result == SHORTCUT_FAILED;
    if (result == SHORTCUT_TIMED_OUT && !process->has_ended)
        stop_recipe(run, process->recipe, error.text);
    if (result == SHORTCUT_TIMED_OUT || process->has_ended)
        arena_destroy(held->command.arena);
    else if (result == SHORTCUT_DONE)
        skip_with_success(run, held);
    else
        let_run(run, held);
    pthread_mutex_unlock(&run->lock);
}

static bool is_captured(const HeldCommand *command, const char *descriptor, const char *usual)
{
    const char *target = proc_link(command->arena, command->pid, descriptor);
    return !str_eq(target, usual) && !str_eq(target, "/dev/null");
}

/* A shortcut prints nothing, so it cannot replace a command whose output the recipe captures. */
static bool may_take_shortcut(const Run *run, const HeldProcess *held)
{
    const BuildProcess *process = held->process;
    const HeldCommand *command = &held->command;
    const Recipe *recipe = process->recipe;
    if (!run->request->shortcuts || process->runs_unchanged || process->configure_depth ||
        recipe->is_query || !recipe->stderr_target ||
        (command->step && step_is_probe(command->step)))
        return false;
    return shortcuts_may_apply(run->request->shortcuts, command) &&
           !is_captured(command, "fd/1", recipe->stdout_target) &&
           !is_captured(command, "fd/2", recipe->stderr_target);
}

static void note_first_tool(Run *run, const BuildTool *tool, const Strings *argv)
{
    Arena *arena = run->context->arena;
    run->result->tool_dir = tool->dir;
    vec_each (word, argv)
        if (word > argv->at && **word != '-' && strchr(*word, '='))
            vec_push(arena, &run->result->make_variables, str_copy(arena, *word));
}

static bool is_endless(const BuildProcess *process)
{
    unsigned depth = 0;
    for (const Recipe *recipe = process->recipe; recipe; recipe = recipe->outer)
        depth++;
    return depth > MAX_RECIPE_DEPTH || process->tool->starts > MAX_TOOL_STARTS;
}

/* Returns false for a program that must not run in a view: a client, or an endless make. */
static bool admit(Run *run, BuildProcess *process, const Strings *argv)
{
    Arena *arena = run->context->arena;
    const bool is_client = program_is_client(argv);
    if (is_client && !run->result->client)
        run->result->client = process->name;
    if (process->tool && !run->result->tool_dir)
        note_first_tool(run, process->tool, argv);
    if (!run->request->view || !(is_client || (process->tool && is_endless(process))))
        return true;
    note_stop(run, process->recipe,
              str_format(
                  arena,
                  is_client ? "%s was not run, since it would run commands outside the private view"
                            : "%s restarts itself endlessly",
                  process->name));
    return false;
}

static void note_configure(Run *run, const BuildProcess *process, const Strings *argv,
                           const char *dir)
{
    Arena *arena = run->context->arena;
    ConfigureProcess *configure = &run->result->configure;
    *configure = (ConfigureProcess){.dir = str_copy(arena, dir), .started_at = clock_file_time()};
    vec_each (word, argv)
        vec_push(arena, &configure->argv, str_copy(arena, *word));
    run->configure = process;
}

static HeldProcess *hold(Run *run, BuildProcess *process, const Event *event)
{
    Arena *arena = arena_create();
    char *text =
        memcpy(arena_array(arena, char, event->text_size + 1), event->text, event->text_size);
    const size_t dir_size = strlen(text) + 1;
    Strings argv = strings_unpack(arena, text + dir_size, event->text_size - dir_size);
    if (!argv.len)
        vec_push(arena, &argv, "");
    const unsigned earlier_depth = process->configure_depth;
    process_note_start(&run->processes, process, &argv, text);
    if (!earlier_depth && process->configure_depth == 1)
        note_configure(run, process, &argv, text);
    BuildStep *step = step_of_process(arena, process->pid, &argv, text);
    if (step && process->libtool_target)
        step->target = process->libtool_target;
    HeldProcess *held = arena_new(arena, HeldProcess);
    *held = (HeldProcess){run, process, {arena, process->pid, argv, text, step}};
    return held;
}

static void handle_start(Run *run, BuildProcess *process, const Event *event)
{
    HeldProcess *held = hold(run, process, event);
    if (event->number)
        map_add(run->context->arena, &run->result->products_run,
                proc_link(run->context->arena, process->pid, "exe"));
    if (!admit(run, process, &held->command.argv)) {
        arena_destroy(held->command.arena);
        tracer_end_process(run->tracer, process->pid, STATUS_NOT_RUN);
    } else if (may_take_shortcut(run, held)) {
        process->recipe->inner_count++;
        queue_add(run->workers, try_shortcut, held);
    } else {
        let_run(run, held);
    }
}

static void handle_end(Run *run, BuildProcess *process, int status)
{
    if (process->step) {
        end_step(run, process, status);
        tracer_resume(run->tracer, process->pid, RESUME_PLAIN);
    }
    if (process == run->configure)
        run->result->configure.status = status;
    process_note_end(&run->processes, process, status);
    run->has_ended |= !process->parent;
}

static void stop_for_messages(Run *run, Recipe *recipe)
{
    stop_recipe(run, recipe,
                str_format(run->context->arena, "it printed more than the limit of %d MiB",
                           MESSAGE_LIMIT_MIB));
}

static void handle_message(Run *run, BuildProcess *process, const Event *event)
{
    Recipe *recipe = process->recipe;
    /* each write costs time, however small */
    enum { LIMIT = MESSAGE_LIMIT_MIB << 20, MIN_SIZE = 64 };
    if (recipe->message_size > LIMIT)
        return;
    process_note_message(&run->processes, process, event->text,
                         (size_t)(event->number < MIN_SIZE ? MIN_SIZE : event->number));
    if (recipe->message_size > LIMIT)
        stop_for_messages(run, recipe);
}

static void handle_event(Run *run, const Event *event)
{
    BuildProcess *process = processes_find(&run->processes, event->pid);
    if (event->kind == EVENT_FORKED)
        processes_add(&run->processes, event->pid, event->number);
    else if (!process)
        tracer_resume(run->tracer, event->pid, RESUME_PLAIN);
    else if (event->kind == EVENT_STARTED)
        handle_start(run, process, event);
    else if (event->kind == EVENT_WROTE)
        handle_message(run, process, event);
    else if (event->kind == EVENT_HIT_LIMITATION)
        process->recipe->external_cause = str_copy(run->context->arena, event->text);
    else if (event->kind == EVENT_READ_BINARY)
        process->recipe->has_read_binary = true;
    else
        handle_end(run, process, event->number);
}

/* The timeout restarts after each step, and is suspended while a nested recipe or shortcut runs. */
static void stop_overdue_recipes(Run *run)
{
    const unsigned limit = run->context->timeout_seconds;
    const long long now = clock_milliseconds();
    vec_each (recipe, &run->processes.running)
        if (!(*recipe)->inner_count && now - (*recipe)->progress_at > 1000LL * limit)
            stop_recipe(run, *recipe,
                        str_format(run->context->arena,
                                   "it did not finish within %u s (see --timeout)", limit));
}

/* Handles the tracer's events until the build's first process has ended. */
static void follow(Run *run, const Launch *launch)
{
    const BuildRequest *request = run->request;
    BuildFailures *confirmed = &run->processes.confirmed;
    for (bool is_over = false; !is_over;) {
        Event event;
        const bool has_launch_ended = launch->has_ended;
        const bool has_event = tracer_next_event(run->tracer, TICK_MS, &event);
        pthread_mutex_lock(&run->lock);
        if (has_event)
            handle_event(run, &event);
        for (size_t i = 0; request->target_failed && i < confirmed->len; i++)
            request->target_failed(request->data, confirmed->at[i]);
        confirmed->len = 0;
        if (request->view)
            stop_overdue_recipes(run);
        if (request->view && launch->is_console_full && !run->result->stop_reason)
            stop_for_messages(run, run->processes.first);
        is_over = run->has_ended || (has_launch_ended && !has_event);
        pthread_mutex_unlock(&run->lock);
    }
}

static void end_what_is_left(Run *run)
{
    Arena *arena = run->context->arena;
    pthread_mutex_lock(&run->lock);
    vec_each (entry, &run->processes.by_pid.entries) {
        BuildProcess *process = entry->value;
        if (!process->has_ended && process->name && !run->result->stop_reason)
            strings_add_once(arena, &run->result->left_running, process->name);
        if (process->step)
            arena_destroy(process->step->arena);
        process->has_ended = true;
    }
    pthread_mutex_unlock(&run->lock);
    if (run->request->view)
        tracer_kill_build(run->tracer);
}

static void release_recipes(const BuildProcesses *processes)
{
    vec_each (recipe, &processes->running)
        if ((*recipe)->outer)
            arena_destroy((*recipe)->arena);
    if (processes->first)
        arena_destroy(processes->first->arena);
}

bool build_run(const Context *context, const BuildRequest *request, BuildResult *result,
               Error *error)
{
    Arena *arena = context->arena;
    const PrivateView *view = request->view;
    Tracer *tracer = view ? view->tracer : tracer_start(context, NULL, error);
    if (!tracer)
        return false;
    *result = (BuildResult){0};
    Run run = {context,
               request,
               result,
               tracer,
               queue_create(arena, context->jobs),
               PTHREAD_MUTEX_INITIALIZER,
               .processes.arena = arena};
    Launch launch = {context,
                     tracer,
                     request->argv,
                     view ? view_environment(arena, request->dir) : environment_current(arena),
                     request->dir,
                     .output = view                        ? OUTPUT_CAPTURED
                               : request->output_to_stderr ? OUTPUT_TO_STDERR
                                                           : OUTPUT_KEPT,
                     .skips_messages = request->skips_messages,
                     .console_limit = request->keeps_console ? MESSAGE_LIMIT_MIB << 20 : 0};
    vec_each (setting, &request->environment)
        environment_set(arena, &launch.environment, *setting);
    context_trace(context, "run: %s", shell_join(arena, &request->argv));
    launch_start(&launch);
    follow(&run, &launch);
    end_what_is_left(&run);
    queue_finish(run.workers);
    launch_finish(&launch);
    if (!view)
        tracer_end(tracer);
    result->status = launch.status;
    result->ptrace_error = launch.ptrace_error;
    if (request->keeps_console)
        result->console.text = without_colour(arena, buffer_text(arena, &launch.console));
    result->failures = processes_classify_failures(&run.processes);
    release_recipes(&run.processes);
    return !launch.start_error ||
           fail(error, "cannot run %s: %s", request->argv.at[0], strerror(launch.start_error));
}

const char *last_printed_line(Arena *arena, const BuildConsole *console)
{
    enum { MAX_LENGTH = 200 };
    const char *text = console->text, *end = text + strlen(text), *start;
    while (end > text && strchr(" \t\r\n", end[-1]))
        end--;
    for (start = end; start > text && start[-1] != '\n' && end - start < MAX_LENGTH;)
        start--;
    return str_trim(arena, str_slice(arena, start, (size_t)(end - start)));
}
