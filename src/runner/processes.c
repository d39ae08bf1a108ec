/* Tracks processes and recipes from the tracer's events, and classifies their failures. */
#include "runner/processes.h"

#include "base/clock.h"
#include "base/escape.h"
#include "base/path.h"
#include "base/shell.h"
#include "runner/programs.h"
#include "tracer/tracee.h"

#include <signal.h>
#include <stdio.h>

/* We keep the start of a step's output and the end of a recipe's, where the errors matter most. */
enum { STEP_MESSAGE_LIMIT = 1 << 22, RECIPE_MESSAGE_LIMIT = 1 << 15 };

BuildProcess *processes_find(const BuildProcesses *processes, pid_t pid)
{
    char key[sizeof "-2147483648"];
    const int length = snprintf(key, sizeof key, "%d", (int)pid);
    const MapEntry *entry = map_find(&processes->by_pid, key, (size_t)length);
    BuildProcess *process = entry ? entry->value : NULL;
    return process && !process->has_ended ? process : NULL;
}

static void start_recipe(BuildProcesses *processes, BuildProcess *process)
{
    Recipe *recipe = arena_new(processes->arena, Recipe);
    *recipe =
        (Recipe){process, process->recipe, arena_create(), .progress_at = clock_milliseconds()};
    if (recipe->outer) {
        recipe->outer->inner_count++;
        recipe->outer->has_inner_recipes = true;
    } else {
        processes->first = recipe;
    }
    process->recipe = recipe;
    vec_push(processes->arena, &processes->running, recipe);
}

BuildProcess *processes_add(BuildProcesses *processes, pid_t pid, pid_t parent_pid)
{
    Arena *arena = processes->arena;
    BuildProcess *parent = processes_find(processes, parent_pid);
    if (!parent && processes->first)
        parent = processes->first->process;
    BuildProcess *process = arena_new(arena, BuildProcess);
    *process = (BuildProcess){pid, .parent = parent};
    if (parent) {
        process->recipe = parent->recipe;
        process->name = parent->name;
        process->libtool_target = parent->libtool_target;
        process->configure_depth = parent->configure_depth;
        process->extracts_symbols = parent->extracts_symbols;
        process->runs_unchanged = parent->runs_unchanged;
    }
    if (!parent || parent->tool)
        start_recipe(processes, process);
    map_put(arena, &processes->by_pid, str_format(arena, "%d", (int)pid), process);
    return process;
}

static void describe_recipe(Recipe *recipe, const Strings *argv, const char *dir)
{
    Arena *arena = recipe->arena;
    const BuildProcess *process = recipe->process;
    const bool is_shell_line =
        argv->len == 3 && program_is_shell(argv->at[0]) && name_matches(argv->at[1], "-*c");
    recipe->command = is_shell_line ? str_copy(arena, argv->at[2]) : shell_join(arena, argv);
    recipe->dir = str_copy(arena, dir);
    recipe->stdout_target = proc_link(arena, process->pid, "fd/1");
    recipe->stderr_target = proc_link(arena, process->pid, "fd/2");
    const BuildTool *tool = process->parent ? process->parent->tool : NULL;
    recipe->is_query = tool && !tool->is_ninja && str_starts(recipe->stdout_target, "pipe:") &&
                       !str_eq(recipe->stdout_target, tool->stdout_target);
}

static void become_tool(Arena *arena, BuildProcess *process, const Strings *argv, const char *dir)
{
    if (!process->tool) {
        process->tool = arena_new(arena, BuildTool);
        *process->tool =
            (BuildTool){tool_working_dir(arena, argv, dir), proc_link(arena, process->pid, "fd/1"),
                        .is_ninja = program_is_ninja(argv)};
    }
    process->tool->starts++;
}

static const char *libtool_target_of(Arena *arena, const Strings *argv, const char *dir)
{
    if (argv->len < 2 || tool_named(argv->at[1]) != TOOL_LIBTOOL)
        return NULL;
    Arena *scratch = arena_create();
    const CommandLine line = command_parse(scratch, argv, NULL);
    const char *output = command_output(scratch, &line);
    const char *target = output ? path_from(arena, dir, output) : NULL;
    arena_destroy(scratch);
    return target;
}

void process_note_start(BuildProcesses *processes, BuildProcess *process, const Strings *argv,
                        const char *dir)
{
    Arena *arena = processes->arena;
    Recipe *recipe = process->recipe;
    process->name = str_copy(arena, path_base(argv->at[0]));
    if (recipe->process == process && !recipe->command)
        describe_recipe(recipe, argv, dir);
    if (program_is_build_tool(argv))
        become_tool(arena, process, argv, dir);
    if (!process->configure_depth && program_configures(argv))
        process->configure_depth = recipe->outer ? 2 : 1;
    process->extracts_symbols |= program_extracts_symbols(argv);
    const char *target = libtool_target_of(arena, argv, dir);
    process->libtool_target = target ? target : process->libtool_target;
}

static BuildFailure *add_failure(BuildProcesses *processes, BuildFailure failure)
{
    BuildFailure *added = arena_new(processes->arena, BuildFailure);
    *added = failure;
    added->follows_stop = processes->stopped && processes->stopped->process->parent !=
                                                    failure.process->recipe->process->parent;
    vec_push(processes->arena, &processes->failures, added);
    return added;
}

static BuildFailure *add_recipe_failure(BuildProcesses *processes, BuildProcess *process,
                                        const char *command, const char *dir, int status)
{
    Arena *arena = processes->arena;
    return add_failure(
        processes, (BuildFailure){FAILURE_OF_RECIPE, str_format(arena, "%s\n%s", dir, command),
                                  str_copy(arena, dir), status, .command = str_copy(arena, command),
                                  .messages = "", .process = process});
}

/* Queues FAILURE, or the failed step behind it, for BuildRequest.target_failed. */
static void confirm(BuildProcesses *processes, BuildFailure *failure)
{
    const Recipe *recipe = failure->process->recipe;
    const bool is_whole_recipe = recipe->failure == failure;
    if (!failure->process->configure_depth && !(is_whole_recipe && recipe->has_inner_recipes))
        vec_push(processes->arena, &processes->confirmed,
                 is_whole_recipe && recipe->step_failure ? recipe->step_failure : failure);
}

/*
 * Matches make's "[target] Error N" MESSAGE to the recipe that just failed. If the recipe's program
 * does not exist, make forks no process, so the failure is created here.
 */
static void attach_failure_message(BuildProcesses *processes, BuildProcess *make,
                                   ToolMessage message)
{
    BuildTool *tool = make->tool;
    BuildFailure *failure = NULL;
    vec_each (each, &tool->failed)
        if (!failure && !(*each)->tool_message.kind &&
            (!message.status || (*each)->status == message.status))
            failure = *each;
    if (!failure)
        failure = add_recipe_failure(processes, make, "", tool->dir, message.status);
    if (!*failure->command && tool->last_line) {
        failure->messages = tool->last_line;
        failure->key = str_format(processes->arena, "%s\n%s", tool->dir, message.target);
    }
    failure->tool_message = message;
    tool->has_reported_failure = true;
    if (message.kind == TOOL_RECIPE_FAILED)
        confirm(processes, failure);
}

static void read_tool_line(BuildProcesses *processes, BuildProcess *process, const char *line)
{
    Arena *arena = processes->arena;
    BuildTool *tool = process->tool;
    const ToolMessage message = tool_message_read(arena, line);
    if (message.kind == TOOL_RECIPE_FAILED || message.kind == TOOL_RECIPE_IGNORED)
        attach_failure_message(processes, process, message);
    else if (message.kind)
        add_failure(processes,
                    (BuildFailure){FAILURE_OF_TOOL,
                                   str_format(arena, "%s\n%s", tool->dir, message.text), tool->dir,
                                   .tool_message = message, .messages = line, .process = process});
    tool->last_line = line;
}

static void add_tool_text(BuildProcesses *processes, BuildProcess *process, const char *text)
{
    Arena *arena = processes->arena;
    Buffer *unread = &process->tool->unread;
    for (const char *end; (end = strchr(text, '\n')); text = end + 1) {
        buffer_add(arena, unread, text, (size_t)(end - text));
        read_tool_line(processes, process, without_colour(arena, buffer_text(arena, unread)));
        unread->len = 0;
    }
    buffer_add_text(arena, unread, text);
}

void process_note_message(BuildProcesses *processes, BuildProcess *process, const char *text,
                          size_t size)
{
    Recipe *recipe = process->recipe;
    Buffer *kept = &recipe->messages;
    recipe->message_size += size;
    if (process->step && process->step_messages.len < STEP_MESSAGE_LIMIT)
        buffer_add_text(process->step->arena, &process->step_messages, text);
    if (process->tool)
        add_tool_text(processes, process, text);
    if (!recipe->arena || (process->step && str_eq(process->step->messages, "/dev/null")))
        return;
    if (kept->len > 2 * (size_t)RECIPE_MESSAGE_LIMIT) {
        memmove(kept->at, kept->at + kept->len - RECIPE_MESSAGE_LIMIT, RECIPE_MESSAGE_LIMIT);
        kept->len = RECIPE_MESSAGE_LIMIT;
    }
    buffer_add_text(recipe->arena, kept, text);
}

static const char *key_of_step(Arena *arena, const BuildStep *step)
{
    return *step->output
               ? step->output
               : str_format(arena, "%s\n%s", step->dir, strings_join(arena, &step->argv, " "));
}

BuildFailure *process_note_step_end(BuildProcesses *processes, BuildProcess *process, int status)
{
    Arena *arena = processes->arena;
    const BuildStep *step = process->step;
    const char *key = key_of_step(step->arena, step);
    MapEntry *earlier = map_find(&processes->failed_steps, key, strlen(key));
    if (!status && earlier) /* a later step has produced the output of a failed one */
        earlier->value = NULL;
    if (!status)
        return NULL;
    const char *own_messages = processes->first->stderr_target;
    BuildFailure *failure = add_failure(
        processes,
        (BuildFailure){
            FAILURE_OF_STEP, key, step->dir, status, step,
            .messages = without_colour(arena, buffer_text(step->arena, &process->step_messages)),
            .external_cause = process->recipe->external_cause,
            .is_logged = *step->messages == '/' && str_compare(step->messages, own_messages) != 0,
            .process = process});
    map_put(arena, &processes->failed_steps, key, failure);
    return process->recipe->step_failure = failure;
}

static void end_recipe(BuildProcesses *processes, Recipe *recipe, int status)
{
    BuildProcess *process = recipe->process;
    BuildTool *tool = process->parent ? process->parent->tool : NULL;
    vec_each (each, &processes->running)
        if (*each == recipe)
            *each = processes->running.at[--processes->running.len];
    if (status && !recipe->is_query) {
        BuildFailure *failure = recipe->failure =
            add_recipe_failure(processes, process, recipe->command ? recipe->command : "",
                               recipe->dir ? recipe->dir
                               : tool      ? tool->dir
                                           : ".",
                               status);
        failure->messages =
            without_colour(processes->arena, buffer_text(recipe->arena, &recipe->messages));
        failure->external_cause = recipe->external_cause;
        failure->has_read_binary = recipe->has_read_binary;
        if (tool)
            vec_push(processes->arena, &tool->failed, failure);
        if (tool && tool->is_ninja)
            confirm(processes, failure);
    }
    if (!recipe->outer)
        return;
    recipe->outer->inner_count--;
    recipe->outer->progress_at = clock_milliseconds();
    arena_destroy(recipe->arena);
    recipe->arena = NULL;
    recipe->stdout_target = recipe->stderr_target = NULL;
}

void process_note_end(BuildProcesses *processes, BuildProcess *process, int status)
{
    process->has_ended = true;
    process->has_succeeded = !status;
    if (process->recipe->process == process)
        end_recipe(processes, process->recipe, status);
}

/*
 * Returns true if make ignored the failure of RECIPE: it printed "(ignored)", or it reported other
 * failed recipes but not this one.
 */
static bool is_ignored_by_make(const Recipe *recipe)
{
    const BuildProcess *parent = recipe->process->parent;
    const BuildTool *tool = parent ? parent->tool : NULL;
    const BuildFailure *failure = recipe->failure;
    if (!tool || !failure || tool->is_ninja)
        return false;
    return failure->tool_message.kind ? failure->tool_message.kind == TOOL_RECIPE_IGNORED
                                      : tool->has_reported_failure;
}

/* Returns true if a make, ninja or recipe above PROCESS continued as if nothing had failed. */
static bool was_tolerated(const BuildProcess *process)
{
    for (const BuildProcess *above = process; above; above = above->parent)
        if (above->tool && above->has_succeeded)
            return true;
    for (const Recipe *recipe = process->recipe; recipe->outer; recipe = recipe->outer)
        if (recipe->process->has_succeeded || is_ignored_by_make(recipe))
            return true;
    return false;
}

static bool is_part_of_query(const BuildProcess *process)
{
    for (const Recipe *recipe = process->recipe; recipe; recipe = recipe->outer)
        if (recipe->is_query)
            return true;
    return false;
}

static FailureImpact impact_of_step(const BuildProcesses *processes, const BuildFailure *failure)
{
    const BuildProcess *process = failure->process;
    bool ancestor_succeeded = false;
    for (const BuildProcess *above = process->parent; above; above = above->parent)
        ancestor_succeeded |= above->has_succeeded;
    if (!map_get(&processes->failed_steps, failure->key) || process->configure_depth > 1 ||
        (process->configure_depth && ancestor_succeeded))
        return FAILURE_EXPECTED;
    if (step_inputs_were_removed(failure->step) && (ancestor_succeeded || failure->is_logged) &&
        (ancestor_succeeded || !process->libtool_target))
        return FAILURE_EXPECTED;
    if (failure->is_logged &&
        (ancestor_succeeded || (str_eq(failure->step->messages, "/dev/null") && process->parent &&
                                !process->libtool_target)))
        return FAILURE_EXPECTED;
    /* Only the direct parent counts here, since `make | tee` succeeds even if make fails. */
    return was_tolerated(process) || (process->parent && process->parent->has_succeeded)
               ? FAILURE_TOLERATED
               : FAILURE_FATAL;
}

/* When make's messages are not visible, only its last failed recipe is sure to have stopped it. */
static bool is_last_failure_of_its_make(const BuildFailure *failure)
{
    const BuildProcess *parent = failure->process->parent;
    return !parent || parent->tool->is_ninja || *vec_last(&parent->tool->failed) == failure;
}

static FailureImpact impact_of(const BuildProcesses *processes, const BuildFailure *failure)
{
    const BuildProcess *process = failure->process;
    const bool is_whole_recipe = process->recipe->failure == failure;
    if (is_part_of_query(process))
        return FAILURE_EXPECTED;
    if (failure->kind == FAILURE_OF_STEP)
        return impact_of_step(processes, failure);
    if (was_tolerated(process) || failure->tool_message.kind == TOOL_RECIPE_IGNORED)
        return FAILURE_EXPECTED;
    if (!is_whole_recipe)
        return process->configure_depth ? FAILURE_EXPECTED : FAILURE_FATAL;
    return process->recipe->has_inner_failure ||
                   (process->parent && process->parent->configure_depth) ||
                   (!failure->tool_message.kind && !is_last_failure_of_its_make(failure))
               ? FAILURE_EXPECTED
               : FAILURE_FATAL;
}

/* SIGSYS comes from the view's seccomp filter, and SIGKILL usually from a lack of memory. */
static const char *external_cause_of_signal(int status)
{
    return status == 128 + SIGSYS    ? "it runs a 32-bit program, which cannot be followed"
           : status == 128 + SIGKILL ? "it was killed"
                                     : NULL;
}

/* Failures are in order of time, so nested failures are classified before their recipe's own. */
BuildFailures processes_classify_failures(BuildProcesses *processes)
{
    BuildFailures counted = {0};
    Map keys = {0};
    vec_each (each, &processes->failures) {
        BuildFailure *failure = *each;
        Recipe *recipe = failure->process->recipe;
        failure->impact = impact_of(processes, failure);
        if (!failure->external_cause)
            failure->external_cause = external_cause_of_signal(failure->status);
        if (failure->kind == FAILURE_OF_STEP && recipe->failure)
            failure->tool_message = recipe->failure->tool_message;
        for (; recipe && failure->impact == FAILURE_FATAL; recipe = recipe->outer)
            recipe->has_inner_failure = true;
        if (failure->impact != FAILURE_EXPECTED && map_add(processes->arena, &keys, failure->key))
            vec_push(processes->arena, &counted, failure);
    }
    return counted;
}
