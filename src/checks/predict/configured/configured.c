/*
 * Predicts a configured tree by running its own make or ninja in a private view, a copy-on-write
 * view of the file system, with most compiles replaced by cheap ones.
 *
 * 1. levels.c chooses how cheaply to compile each unit, and src/symbols produces the objects.
 * 2. build_loop.c runs the build. Cheap objects can cause a failure (false_failure.c) or hide one
 *    (false_success.c), so it recompiles the suspect units and repeats until the result is
 *    reliable.
 * 3. Sometimes the files in the view can no longer be trusted, or the build must run with one job.
 *    This file then starts again in a new view, where the objects made so far come from the cache.
 * 4. diagnosis.c reports the remaining failures, and the linked files that will not load.
 *
 * Running the real build means that generated sources, custom rules and link order need no model.
 * An error counts as proved only when the real tool has failed on objects that cannot be its cause.
 */
#include "checks/predict/configured/configured.h"

#include "base/escape.h"
#include "base/path.h"
#include "checks/build/recipe_failures.h"
#include "checks/predict/configured/diagnosis.h"
#include "report/print.h"

/* Each level of a chain of code generators costs a view, so after a few, stand-ins are disabled. */
enum { MAX_VIEWS = 10, MAX_VIEWS_WITH_STAND_INS = 5 };

typedef struct {
    Prediction *prediction;
    const PredictRequest *request;
    UnitCompiler compiler;
    LevelPolicy *policy;
    unsigned jobs;
    unsigned views; /* the number of views so far, including the current one */
    Map printed;    /* the errors already printed by print_early() */
    Strings races;
    /* The state of the current view. */
    BuildDiagnosis diagnosis;
    bool has_run, has_reported;
    Error *error;
} ConfiguredRun;

/* Prints the first line of each new error while the build is still running. */
static void print_early(void *data, const BuildFailure *failure)
{
    ConfiguredRun *run = data;
    const Check *check = run->prediction->check;
    const Report *report =
        failures_analyze(&(Failures){.reporter = &run->diagnosis.reporter}, failure);
    for (size_t i = 0; report && i < report->findings.len; i++) {
        const Finding *finding = report->findings.at[i];
        const char *key = str_format(check->arena, "%s %s", finding->message, finding->why);
        if (finding->severity != SEVERITY_ERROR || !map_add(check->arena, &run->printed, key))
            continue;
        context_progress(check->context, NULL, 0, 0);
        finding_print_headline(check->arena, finding, stderr);
        context_progress(check->context, "building", 0, 1);
    }
}

static CompileLevel choose_level(void *data, const Unit *unit, const CommandLine *line,
                                 bool may_parse)
{
    const ConfiguredRun *run = data;
    const Context *context = run->prediction->check->context;
    const CompileLevel level = level_policy_choose(run->policy, unit, line, may_parse);
    if (context->progress && level != LEVEL_PLACEHOLDER)
        context_progress(context,
                         str_format(context->arena, "%s %s",
                                    level == LEVEL_PREPROCESS ? "preprocessing"
                                    : level == LEVEL_STAND_IN ? "checking"
                                                              : "compiling",
                                    escape_for_terminal(context->arena, path_base(unit->source))),
                         0, 1);
    return level;
}

/* Fails if the user named a make target that does not exist. */
static bool has_all_goals(const ConfiguredRun *run, const BuildLoop *loop)
{
    vec_each (each, &loop->result.failures) {
        const ToolMessage *message = &(*each)->tool_message;
        if (message->missing && !message->target && !(*each)->process->parent &&
            strings_contain(&run->prediction->tree->project->build_args, message->missing))
            return fail(run->error, "the build has no target called %s", message->missing);
    }
    return true;
}

/* Reports the result, or leaves has_reported false so that the build runs again in a new view. */
static void conclude_view(ConfiguredRun *run, const BuildLoop *loop, LoopResult result)
{
    const Prediction *prediction = run->prediction;
    if (run->policy->is_first_pass && units_have_placeholder(run->compiler.units)) {
        run->policy->is_first_pass = false;
        return;
    }
    if (result == LOOP_NEEDS_ONE_JOB) {
        run->jobs = 1;
        vec_each (failure, &loop->racing)
            vec_push(prediction->arena, &run->races,
                     failure_title(&run->diagnosis.reporter, *failure));
    }
    if (result == LOOP_LIMIT_REACHED || (result != LOOP_CONVERGED && run->views == MAX_VIEWS)) {
        report_unchecked(prediction->check->report, "the build",
                         "its result differs from one run to the next");
        run->has_reported = true;
    } else if (result == LOOP_CONVERGED) {
        context_progress(prediction->check->context, "diagnosing", 0, 1);
        build_diagnosis_report(&run->diagnosis, &run->races);
        run->has_reported = true;
    }
}

static void work_in_view(const PrivateView *view, void *data)
{
    ConfiguredRun *run = data;
    Prediction *prediction = run->prediction;
    const Check *outside = prediction->check;
    Check *inside = arena_new(outside->arena, Check);
    *inside = *outside;
    inside->context = view->context;
    prediction->check = inside;
    BuildLoop *loop = arena_new(outside->arena, BuildLoop);
    *loop = (BuildLoop){prediction,
                        view,
                        .is_parallel = run->jobs > 1,
                        .is_first_view = run->views == 1,
                        .policy = run->policy,
                        .compiler = &run->compiler,
                        .failure_proved =
                            view->context->progress && !run->request->is_trial ? print_early : NULL,
                        .data = run};
    LoopResult result;
    units_forget_objects(run->compiler.units);
    front_end_forget_lookups(run->compiler.front_end);
    build_diagnosis_start(&run->diagnosis, loop);
    run->has_run =
        file_edits_write(prediction->arena, prediction->tree->source_dir, &run->request->edits,
                         run->error) &&
        project_build_command(prediction->tree->project, run->jobs, &loop->command, run->error) &&
        build_loop_run(loop, &result, run->error) && has_all_goals(run, loop);
    if (run->has_run)
        conclude_view(run, loop, result);
    prediction->check = outside;
}

/* Without the user's cache, a temporary cache still speeds up the later views. */
static bool open_cache(const Context *context, const PredictRequest *request, ObjectCache *cache,
                       Error *error)
{
    const char *dir = request->skips_cache ? NULL : cache_default_dir(context->arena);
    cache->dir = dir ? dir : context_scratch(context, "cache", error);
    cache->size_limit = (size_t)(request->cache_mib ? request->cache_mib : DEFAULT_CACHE_MIB) << 20;
    return cache->dir;
}

/* A first pass costs an extra run, so it is used only on a terminal, where errors show early. */
static bool wants_first_pass(const Context *context, const PredictRequest *request)
{
    return request->depth == DEPTH_USUAL && context->progress && !request->is_trial &&
           !request->only.len;
}

bool predict_configured(Prediction *prediction, const PredictRequest *request, Error *error)
{
    const Context *context = prediction->check->context;
    Arena *arena = context->arena;
    const Strings roots = project_roots(prediction->tree->project);
    ObjectCache cache = {0};
    const char *questions_dir = context_scratch(context, "questions", error);
    if (!questions_dir || !open_cache(context, request, &cache, error))
        return false;
    ConfiguredRun run = {
        prediction,
        request,
        {units_create(arena), &cache, front_end_create(arena, questions_dir), choose_level, &run,
         roots, MEMO_INITIALIZER(arena), .sensitivities = MEMO_INITIALIZER(arena)},
        level_policy_create(prediction, request->depth, wants_first_pass(context, request)),
        context->jobs,
        .has_run = true,
        .error = error};
    const ViewFolders folders = {
        .shared_dir = cache.dir, roots, .start_from = request->configured_state};
    ViewResult result = VIEW_RAN;
    while (result == VIEW_RAN && run.has_run && !run.has_reported) {
        run.compiler.makes_no_stand_ins = ++run.views > MAX_VIEWS_WITH_STAND_INS;
        context_progress(context, "building", 0, 1);
        result = private_view_run(context, folders, work_in_view, &run, error);
    }
    cache_trim(&cache);
    if (result == VIEW_UNAVAILABLE) {
        report_unchecked(prediction->check->report, "the build",
                         str_format(arena,
                                    "it was not run, because the private view is not available: %s",
                                    error->text));
        prediction->check->report->coverage = "No command of the tree was run.";
    }
    return result != VIEW_FAILED && run.has_run;
}
