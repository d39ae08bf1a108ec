/*
 * Runs the build until its result no longer depends on cheap objects. Each iteration:
 *
 * 1. runs make or ninja, and records the units, links and products (run_once);
 * 2. drops the failures that only follow from others, audits the products, and marks the units
 *    whose cheap objects may have caused or hidden a failure (review);
 * 3. decides whether to stop, to run again, or to start over in a new view (conclude);
 * 4. makes the objects of the marked units out of date, so that the build's own rules carry the new
 *    objects into every archive and library.
 *
 * A parallel build that fails is also run again: a failure that does not recur was a race, or has
 * left a partial output behind. A recipe that runs a second time sees the files of its first run,
 * so only its first failure is trusted.
 */
#include "checks/predict/configured/build_loop.h"

#include "base/path.h"
#include "checks/build/missing_files.h"
#include "checks/predict/configured/false_failure.h"
#include "checks/predict/configured/false_success.h"
#include "checks/predict/configured/placeholders.h"
#include "checks/predict/configured/reused.h"

enum { MAX_ITERATIONS = 12 };

/* The result of one run of the build. */
typedef struct {
    Recompiles recompiles;
    BuildFailures all;
    BuildFailures genuine; /* the fatal failures that no recompile can fix */
    bool has_run, needs_new_view, needs_another_run;
} Iteration;

static void record_compile(BuildLoop *loop, const BuildStep *step, bool has_failed)
{
    Units *units = loop->compiler->units;
    const CommandLine *line = &step->line;
    const bool has_own_object = line->action != ACTION_LINK && line->sources.len == 1;
    if (step->took_shortcut || (line->action == ACTION_NONE && !is_single_compile(line)))
        return;
    vec_each (name, &line->sources) {
        const char *source = path_from(step->arena, step->dir, *name);
        const char *in_batch =
            is_batch_compile(line)
                ? str_format(step->arena, "%s/%s.o", step->dir, path_stem(step->arena, source))
                : NULL;
        if (source_language(source) != LANGUAGE_NONE)
            units_record(units, units_obtain(units, in_batch ? in_batch : step->target, source),
                         &(Unit){.object = has_own_object ? step->output : in_batch,
                                 .level = LEVEL_ORIGINAL,
                                 .origin = ORIGIN_COMPILER,
                                 .has_failed = has_failed});
    }
}

static void step_ended(void *data, const BuildStep *step, const BuildFailure *failure)
{
    BuildLoop *loop = data;
    record_compile(loop, step, failure != NULL);
    if (step_links(step))
        vec_push(loop->prediction->arena, &loop->links, step);
    if (!failure && step->line.action == ACTION_LINK)
        products_add(&loop->products, step);
}

/* Returns true if any unit has a placeholder or one of the REDUCTIONS, which may be 0. */
static bool has_cheap_objects(Units *units, unsigned reductions)
{
    bool has_any = false;
    pthread_mutex_lock(&units->lock);
    vec_each (unit, &units->all)
        has_any |= (*unit)->is_current &&
                   ((*unit)->reductions & reductions || (*unit)->origin == ORIGIN_NONE);
    pthread_mutex_unlock(&units->lock);
    return has_any;
}

/* Reports FAILURE early, unless a cheap object or an earlier failure may explain it. */
static void target_failed(void *data, const BuildFailure *failure)
{
    BuildLoop *loop = data;
    Units *units = loop->compiler->units;
    const bool is_link = failure->step && step_links(failure->step);
    const bool may_be_ours =
        is_link ? has_cheap_objects(units, REDUCED_SYMBOLS)
                : failure->has_read_binary && !failure->step && has_cheap_objects(units, ~0U);
    if (!failure->external_cause && !may_be_ours &&
        !view_refused_stand_ins(loop->prediction->arena).len &&
        (failure->step || failure->status == STATUS_NOT_FOUND || !loop->has_failed))
        loop->failure_proved(loop->data, failure);
    loop->has_failed = true;
}

static const BuildProcess *tool_of(const BuildFailure *failure)
{
    return failure->process->recipe->process->parent;
}

/*
 * Drops the failures that result from earlier ones, since make keeps going after an error. A recipe
 * that we stopped may also leave a partial output, which only its own make knows not to use.
 */
static BuildFailures without_consequences(Arena *arena, const BuildFailures *all)
{
    const Strings paths = all->len > 1 ? view_missing_files(arena) : (Strings){0};
    Map unmade = {0};
    vec_each (path, &paths)
        map_add(arena, &unmade, path_base(*path));
    BuildFailures kept = {0};
    const BuildFailure *stopped = NULL;
    bool follows_failure = false;
    vec_each (each, all) {
        BuildFailure *failure = *each;
        const bool is_consequence =
            (!failure->external_cause &&
             (failure->follows_stop || (stopped && tool_of(stopped) != tool_of(failure)))) ||
            (follows_failure && failure_lacks_unmade_file(arena, failure, &unmade) &&
             !failure_late_input(arena, failure));
        if (!is_consequence)
            vec_push(arena, &kept, failure);
        follows_failure |= failure->impact == FAILURE_FATAL;
        stopped = !stopped && failure->external_cause ? failure : stopped;
    }
    return kept;
}

static void review_failures(BuildLoop *loop, Iteration *iteration)
{
    Recompiles *recompiles = &iteration->recompiles;
    vec_each (each, &loop->failures) {
        BuildFailure *failure = *each;
        if (failure->external_cause)
            continue;
        failure->is_relink = failure->step && step_links(failure->step) &&
                             map_has(&loop->outdated, failure->step->target);
        const size_t before = recompiles->request_count;
        /* The recipe ran or inspected a binary, which any reduction could have changed. */
        if (!failure->step && failure->has_read_binary)
            recompile_reduced(recompiles, ~0U, LEVEL_ORIGINAL);
        else if (failure->step && step_links(failure->step))
            recompile_for_link_failure(recompiles, failure);
        if (recompiles->request_count > before)
            iteration->needs_new_view |= !failure->step || failure->impact == FAILURE_TOLERATED;
        else if (failure->impact == FAILURE_FATAL)
            vec_push(loop->prediction->arena, &iteration->genuine, failure);
    }
}

static bool may_matter(const Finding *finding)
{
    return finding->severity != SEVERITY_NOTE || finding->references.len;
}

/* Marks the units behind load errors. A reused product is relinked, so that we see its link. */
static void review_audit(BuildLoop *loop, Iteration *iteration)
{
    vec_each (finding, &loop->audit.report->findings) {
        const Map faulty = may_matter(*finding)
                               ? products_at_fault(loop->prediction->arena, &loop->audit, *finding)
                               : (Map){0};
        vec_each (entry, &faulty.entries) {
            Product *product = map_get(&loop->located, entry->key);
            const Strings *names = entry->value;
            if (!product->step &&
                map_add(loop->prediction->arena, &loop->outdated, product->target)) {
                make_out_of_date(product->target);
                iteration->needs_another_run = true;
            } else if (product->step && ((*finding)->severity == SEVERITY_ERROR || names->len)) {
                recompile_for_load_failure(&iteration->recompiles, product->step, names);
            }
        }
    }
}

static bool opens_plugins_globally(Prediction *prediction)
{
    prediction_read_text(prediction);
    return sources_use(prediction->sources, "RTLD_GLOBAL") ||
           sources_use(prediction->sources, "lt_dladvise_global");
}

static void release_audit(void *data)
{
    const BuildLoop *loop = data;
    if (loop->audit_arena)
        arena_destroy(loop->audit_arena);
}

/* Returns a Check with a new arena, and frees the last audit, which keeps every library mapped. */
static const Check *check_for_audit(BuildLoop *loop)
{
    release_audit(loop);
    Arena *arena = loop->audit_arena = arena_create();
    Check *check = arena_new(arena, Check);
    Context *context = arena_new(arena, Context);
    *check = *loop->prediction->check;
    *context = *check->context;
    check->arena = context->arena = arena;
    check->context = context;
    return check;
}

/* Skips a product that was made out of date but not relinked: this build does not make it. */
static void audit(BuildLoop *loop)
{
    Arena *arena = loop->prediction->arena;
    const Map all = products_locate(&loop->products);
    loop->located = (Map){0};
    vec_each (entry, &all.entries) {
        const Product *product = entry->value;
        if (product->step || !map_has(&loop->outdated, product->target))
            map_put(arena, &loop->located, entry->key, entry->value);
    }
    loop->audit = audit_products(check_for_audit(loop), &loop->located);
    bool lacks_names = false;
    vec_each (finding, &loop->audit.report->findings)
        lacks_names |= (*finding)->references.len > 0;
    if (lacks_names && opens_plugins_globally(loop->prediction))
        audit_let_plugins_share(&loop->audit);
}

static void outdate_reused_objects(BuildLoop *loop, Iteration *iteration)
{
    const UnitList units = units_current(loop->compiler->units);
    vec_each (unit, &units) {
        if ((*unit)->origin == ORIGIN_REUSED &&
            map_add(loop->prediction->arena, &loop->outdated, (*unit)->target)) {
            make_out_of_date((*unit)->target);
            iteration->needs_another_run = true;
        }
    }
}

static Iteration review(BuildLoop *loop, const Shortcuts *shortcuts)
{
    const Prediction *prediction = loop->prediction;
    Units *units = loop->compiler->units;
    const LevelPolicy *policy = loop->policy;
    Iteration iteration = {
        .recompiles = {prediction->check, units, loop->compiler->front_end, .links = &loop->links},
        .all = loop->result.failures,
        .has_run = true};
    recompile_refused_stand_ins(&iteration.recompiles);
    iteration.needs_new_view = iteration.recompiles.request_count > 0;
    if (iteration.needs_new_view)
        return iteration;
    const bool is_partial = has_cheap_objects(units, 0);
    const bool may_complete = policy->depth != DEPTH_QUICK && !policy->is_first_pass;
    if (is_partial && mark_placeholder_failures(prediction->arena, &loop->result) && may_complete)
        recompile_placeholders(&iteration.recompiles);
    loop->failures = without_consequences(prediction->arena, &loop->result.failures);
    /* Links that ran while there was a placeholder have ignored undefined symbols. */
    iteration.needs_new_view =
        iteration.recompiles.request_count > 0 || (!is_partial && units_have_placeholder(units));
    if ((policy->is_first_pass && is_partial) || iteration.needs_new_view)
        return iteration;
    review_failures(loop, &iteration);
    if (is_partial && !may_complete)
        return iteration;
    audit(loop);
    if (is_partial)
        recompile_definers(&iteration.recompiles, prediction, &shortcuts->links.undefined_names,
                           &loop->audit);
    else
        review_audit(loop, &iteration);
    recompile_for_false_success(&iteration.recompiles);
    recompile_programs_run(&iteration.recompiles, &loop->result.products_run);
    if (shortcuts->links.has_other_architectures)
        recompile_reduced(&iteration.recompiles, REDUCED_ARCHITECTURES, LEVEL_EXACT);
    if (policy->depth == DEPTH_ALL && !loop->result.status)
        outdate_reused_objects(loop, &iteration);
    return iteration;
}

static BuildFailures failures_missing_from(Arena *arena, const BuildFailures *some,
                                           const BuildFailures *others)
{
    Map keys = {0};
    BuildFailures missing = {0};
    vec_each (failure, others)
        map_add(arena, &keys, (*failure)->key);
    vec_each (failure, some)
        if (!map_has(&keys, (*failure)->key))
            vec_push(arena, &missing, *failure);
    return missing;
}

/* Keeps the EARLIER failures that the build continued past, since it does not run those again. */
static void keep_tolerated(BuildLoop *loop, const BuildFailures *earlier)
{
    Arena *arena = loop->prediction->arena;
    const BuildFailures gone = failures_missing_from(arena, earlier, &loop->failures);
    vec_each (failure, &gone)
        if ((*failure)->impact == FAILURE_TOLERATED || (*failure)->external_cause)
            vec_push(arena, &loop->failures, *failure);
}

/* Returns true if the build did not recompile a marked unit, in which case only a new view will. */
static bool has_missed_recompile(const Recompiles *recompiles)
{
    vec_each (unit, &recompiles->marked)
        if ((*unit)->level < (*unit)->min_level)
            return true;
    return false;
}

static bool run_once(BuildLoop *loop, Shortcuts *shortcuts, bool is_first, Error *error)
{
    const Project *project = loop->prediction->tree->project;
    const BuildRequest request = {loop->command,
                                  project->build_dir,
                                  loop->view,
                                  shortcuts,
                                  .step_ended = step_ended,
                                  .target_failed = loop->failure_proved ? target_failed : NULL,
                                  .data = loop};
    if (!build_run(loop->view->context, &request, &loop->result, error))
        return false;
    loop->stop_reason = loop->stop_reason ? loop->stop_reason : loop->result.stop_reason;
    vec_each (name, &loop->result.left_running)
        strings_add_once(loop->prediction->arena, &loop->left_running, *name);
    if (is_first)
        add_reused_files(project, loop->compiler->units, &loop->products);
    return true;
}

/* A recipe that has failed before is reported with the output of its first failure. */
static void keep_first_failures(Arena *arena, BuildFailures *failures, const BuildFailures *earlier)
{
    Map first = {0};
    vec_each (failure, earlier)
        if (!(*failure)->step)
            map_put(arena, &first, (*failure)->key, *failure);
    vec_each (failure, failures)
        if (map_has(&first, (*failure)->key))
            *failure = map_get(&first, (*failure)->key);
}

/*
 * Returns true if a new failure may be due to files left by the previous run. That cannot be
 * checked once we have made reused files out of date, since a new view would not rebuild them.
 */
static bool may_fail_on_leftovers(const BuildLoop *loop, const Iteration *previous,
                                  const Iteration *iteration)
{
    return previous->has_run && !loop->outdated.entries.len &&
           failures_missing_from(loop->prediction->arena, &iteration->genuine, &previous->all).len;
}

/* Sets RESULT and returns true if the loop is over, or returns false to run again in this view. */
static bool conclude(BuildLoop *loop, const Iteration *previous, const Iteration *iteration,
                     LoopResult *result)
{
    Arena *arena = loop->prediction->arena;
    const bool has_work = iteration->recompiles.marked.len || iteration->needs_another_run;
    const char *raced_file = view_raced_file(arena);
    const bool has_race = raced_file != NULL;
    if (has_race)
        context_trace(loop->view->context, "two recipes have raced for %s", raced_file);
    const bool may_be_leftover = may_fail_on_leftovers(loop, previous, iteration);
    loop->racing = has_race
                       ? iteration->genuine
                       : failures_missing_from(arena, &previous->genuine, &loop->result.failures);
    const bool has_new_failure =
        failures_missing_from(arena, &iteration->genuine, &previous->all).len;
    /* Blame a failure on a race only after ruling out cheap objects as its cause. */
    const bool must_confirm =
        has_race && loop->is_first_view && loop->failures.len && iteration->recompiles.marked.len;
    const bool needs_one_job =
        !must_confirm &&
        (has_race || loop->racing.len || (may_be_leftover && !previous->recompiles.marked.len));
    /* With one job, a second run would hide a step that runs before its input is made. */
    const bool is_in_order = !loop->is_parallel && iteration->genuine.len;
    *result = needs_one_job && loop->is_parallel ? LOOP_NEEDS_ONE_JOB
              : iteration->needs_new_view || must_confirm || may_be_leftover ||
                      (iteration->recompiles.marked.len && is_in_order)
                  ? LOOP_NEEDS_NEW_VIEW
                  : LOOP_CONVERGED;
    return *result != LOOP_CONVERGED || is_in_order ||
           !(has_work || (has_new_failure && !loop->stop_reason));
}

bool build_loop_run(BuildLoop *loop, LoopResult *result, Error *error)
{
    const Check *check = loop->prediction->check;
    Iteration previous = {0};
    loop->products.check = check;
    arena_defer(check->arena, release_audit, loop);
    loop->audit = audit_products(check, &loop->located);
    for (unsigned number = 0; number < MAX_ITERATIONS; number++) {
        Shortcuts *shortcuts = shortcuts_create(loop->view->context, loop->compiler);
        const BuildFailures earlier = loop->failures;
        if (!run_once(loop, shortcuts, number == 0, error))
            return false;
        *result = LOOP_NEEDS_NEW_VIEW;
        if (has_missed_recompile(&previous.recompiles))
            return true;
        const Iteration iteration = review(loop, shortcuts);
        keep_tolerated(loop, &earlier);
        keep_first_failures(check->arena, &loop->failures, &earlier);
        if (conclude(loop, &previous, &iteration, result))
            return true;
        vec_each (unit, &iteration.recompiles.marked)
            make_out_of_date((*unit)->target);
        previous = iteration;
    }
    *result = LOOP_LIMIT_REACHED;
    return true;
}
