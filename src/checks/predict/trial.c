#include "checks/predict/trial.h"

#include "base/path.h"
#include "base/pool.h"
#include "base/shell.h"
#include "command/edit.h"

#include <stdatomic.h>

/* Links of which none needs another, so that they can run at once. */
typedef struct {
    const LinkGraph *graph;
    LinkTargets targets;
    bool needs_archives; /* some link takes the static form of a Libtool library */
    size_t total;
    atomic_size_t finished;
} TrialBatch;

static bool takes_static_form(const LinkGraph *graph)
{
    vec_each (target, &graph->targets) {
        vec_each (input, &(*target)->job->inputs) {
            const LinkStep *step = step_of_file(input->file);
            if (step && step->target && input->file == step->archive)
                return true;
        }
        if ((*target)->step->options.libtool.dlopened.len)
            return true;
    }
    return false;
}

/* The planned command. The few words more only spare work, or make the linker name every symbol. */
static const char *command_of(const TrialBatch *batch, Arena *arena, const LinkTarget *target)
{
    const LinkStep *step = target->step;
    Strings words = link_shell_words(arena, step->link);
    if (step->description && !batch->needs_archives) {
        const char **first = &words.at[step->link->launcher.len];
        *first = str_format(arena, "--tag=disable-static %s", *first);
    }
    Strings options = strings_of(arena, "--no-demangle");
    if (target->job->kind == LINKER_LLD)
        vec_push(arena, &options, "--error-limit=0");
    const Arguments arguments = arguments_for(arena, &step->line, TOOL_LINKER, options);
    vec_each (argument, &arguments) {
        const Strings more = argument_words(arena, &step->line, argument);
        if (step->line.tool != TOOL_UNKNOWN)
            vec_push(arena, &words, shell_join(arena, &more));
    }
    return strings_join(arena, &words, " ");
}

/* In the place of a program that uses the tree's libraries, Libtool puts a script. */
static const Binary *read_output(Arena *arena, const LinkTarget *target)
{
    const char *path = target->output->path;
    Error ignored; /* then the model's picture of it stays */
    const Binary *binary = binary_read(arena, path, &ignored);
    if (binary && binary->kind == BINARY_OTHER)
        binary = binary_read(
            arena, str_format(arena, "%s/.libs/%s", path_dir(arena, path), path_base(path)),
            &ignored);
    return binary && binary->kind != BINARY_OTHER ? binary : NULL;
}

LinkTrial trial_run(const LinkGraph *graph, const Link *link, const char *command)
{
    Arena *arena = graph->context->arena, *scratch = arena_create();
    const Process process = build_shell(graph->build, scratch, "the linker", link->dir, command);
    LinkTrial trial = {TRIAL_FAILED, .reason = NULL};
    Outcome outcome;
    Error error;
    if (!process_run(graph->context, scratch, &process, &outcome, &error)) {
        trial.reason = str_copy(arena, error.text);
    } else if (outcome.status == 0) {
        trial.result = TRIAL_ACCEPTED;
    } else {
        trial.result = outcome.signal ? TRIAL_FAILED : TRIAL_REFUSED;
        trial.diagnostics = diagnostics_parse(arena, str_copy(arena, outcome.err));
        trial.reason = mirror_reword(graph->build->mirror, outcome_reason(arena, &outcome));
    }
    arena_destroy(scratch);
    return trial;
}

static void try_one(void *data, size_t index)
{
    TrialBatch *batch = data;
    const LinkGraph *graph = batch->graph;
    LinkTarget *target = batch->targets.at[index];
    Arena *scratch = arena_create();
    LinkTrial *trial = &target->trial;
    *trial = trial_run(graph, target->step->link, command_of(batch, scratch, target));
    trial->revision = target->revision;
    if (trial->result == TRIAL_ACCEPTED)
        trial->output = read_output(graph->context->arena, target);
    context_trace(graph->context, "the linker %s %s%s%s",
                  trial->result == TRIAL_ACCEPTED ? "accepts" : "refuses", target_name(target),
                  trial->reason ? ": " : "", trial->reason ? trial->reason : "");
    arena_destroy(scratch);
    context_progress(graph->context, "linking", atomic_fetch_add(&batch->finished, 1),
                     batch->total);
}

static void give_up(LinkTarget *target, const char *reason)
{
    target->trial = (LinkTrial){TRIAL_FAILED, target->revision, .reason = reason};
}

/* Whether the tree's libraries that TARGET links are in the mirror, if need be as stand-ins. */
static bool place_libraries(StandIns *stand_ins, const LinkTarget *target, Error *error)
{
    vec_each (each, &target->prerequisites) {
        LinkTarget *library = *each;
        if (library->disk_revision == library->revision)
            continue;
        library->disk_revision = library->revision; /* before the rest, should they form a ring */
        if (!place_libraries(stand_ins, library, error) ||
            !stand_ins_place_library(stand_ins, library, error)) {
            library->disk_revision = 0;
            return false;
        }
    }
    return true;
}

static void run_batch(StandIns *stand_ins, TrialBatch *batch, const LinkTargets *targets)
{
    const Context *context = batch->graph->context;
    batch->targets = (LinkTargets){0};
    vec_each (target, targets) {
        Error error;
        if (place_libraries(stand_ins, *target, &error) &&
            stand_ins_place_inputs(stand_ins, *target, &error))
            vec_push(context->arena, &batch->targets, *target);
        else
            give_up(*target, mirror_reword(batch->graph->build->mirror, error.text));
    }
    pool_run(context->jobs, batch->targets.len, try_one, batch);
    vec_each (each, &batch->targets) {
        LinkTarget *target = *each;
        target->disk_revision = target->trial.result == TRIAL_ACCEPTED ? target->revision : 0;
        stand_ins_place_symlinks(stand_ins, target->step->link->output);
    }
}

void trials_run(StandIns *stand_ins, const bool *is_wanted)
{
    const LinkGraph *graph = stand_ins->graph;
    Arena *arena = graph->context->arena;
    TrialBatch batch = {.graph = graph, .needs_archives = takes_static_form(graph)};
    size_t *depths = arena_array(arena, size_t, graph->targets.len);
    LinkTargets *levels = arena_array(arena, LinkTargets, graph->targets.len + 1);
    vec_each (target, &graph->in_order) {
        size_t *depth = &depths[(*target)->number];
        vec_each (library, &(*target)->prerequisites)
            if (*library != *target && depths[(*library)->number] >= *depth)
                *depth = depths[(*library)->number] + 1;
        if (is_wanted[(*target)->number])
            vec_push(arena, &levels[*depth], *target);
        batch.total += is_wanted[(*target)->number];
    }
    for (size_t depth = 0; depth <= graph->targets.len; depth++)
        run_batch(stand_ins, &batch, &levels[depth]);
    context_progress(graph->context, "", 1, 1);
    stand_ins_remove(stand_ins);
}
