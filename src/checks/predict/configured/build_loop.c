/*
 * After each run of the build, the units whose cheap objects may have decided something are
 * promoted. Their objects are made out of date, and the build runs again, so that its own rules
 * carry the new objects into every archive and library. A parallel build that has failed is also
 * run again, since a failure that does not come back was a race, or has left half an output behind.
 * A recipe that runs again meets the files of its first run, so only a first failure is believed.
 */
#include "checks/predict/configured/build_loop.h"

#include "base/path.h"
#include "checks/build/missing_files.h"
#include "checks/predict/configured/false_failure.h"
#include "checks/predict/configured/false_success.h"
#include "checks/predict/configured/placeholders.h"
#include "checks/predict/configured/reused.h"

enum { MOST_ROUNDS = 12 };

/* What one run has shown. */
typedef struct {
    Promotions promotions;
    BuildFailures all;
    BuildFailures standing; /* the fatal failures that no promotion may mend */
    bool has_run, needs_new_view, needs_another_run;
} Round;

static void record_compile(Rounds *rounds, const BuildStep *step, bool has_failed)
{
    Units *units = rounds->compiler->units;
    const CommandLine *line = &step->line;
    const bool has_own_object = line->action != ACTION_LINK && line->sources.len == 1;
    if (step->was_answered || (line->action == ACTION_NONE && !is_single_compile(line)))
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
                                 .effort = EFFORT_PLANNED,
                                 .origin = ORIGIN_COMPILER,
                                 .has_failed = has_failed});
    }
}

static void step_ended(void *data, const BuildStep *step, const BuildFailure *failure)
{
    Rounds *rounds = data;
    record_compile(rounds, step, failure != NULL);
    if (step_links(step))
        vec_push(rounds->prediction->arena, &rounds->links, step);
    if (!failure && step->line.action == ACTION_LINK)
        products_add(&rounds->products, step);
}

static bool has_cheap_objects(Units *units, unsigned reductions)
{
    bool has_any = false;
    pthread_mutex_lock(&units->lock);
    vec_each (unit, &units->all)
        has_any |= (*unit)->is_in_view &&
                   ((*unit)->reductions & reductions || (*unit)->origin == ORIGIN_NONE);
    pthread_mutex_unlock(&units->lock);
    return has_any;
}

static void target_failed(void *data, const BuildFailure *failure)
{
    Rounds *rounds = data;
    Units *units = rounds->compiler->units;
    const bool is_link = failure->step && step_links(failure->step);
    const bool may_be_ours =
        is_link ? has_cheap_objects(units, REDUCED_SYMBOLS)
                : failure->has_read_binary && !failure->step && has_cheap_objects(units, ~0U);
    if (!failure->hindrance && !may_be_ours &&
        !view_refused_stand_ins(rounds->prediction->arena).len &&
        (failure->step || failure->status == 127 || !rounds->has_failed))
        rounds->failure_proved(rounds->data, failure);
    rounds->has_failed = true;
}

static const BuildProcess *tool_of(const BuildFailure *failure)
{
    return failure->process->recipe->process->parent;
}

/*
 * Make keeps going past a failure, and then others follow from it. A recipe that was hindered may
 * also have left half an output, which only its own make knows not to use.
 */
static BuildFailures without_consequences(Arena *arena, const BuildFailures *all)
{
    const Strings paths = all->len > 1 ? view_unmade_files(arena) : (Strings){0};
    Map unmade = {0};
    vec_each (path, &paths)
        map_add(arena, &unmade, path_base(*path));
    BuildFailures kept = {0};
    const BuildFailure *hindered = NULL;
    bool follows_failure = false;
    vec_each (each, all) {
        BuildFailure *failure = *each;
        const bool is_consequence =
            (!failure->hindrance &&
             (failure->follows_stop || (hindered && tool_of(hindered) != tool_of(failure)))) ||
            (follows_failure && failure_lacks_unmade_file(arena, failure, &unmade) &&
             !failure_late_input(arena, failure));
        if (!is_consequence)
            vec_push(arena, &kept, failure);
        follows_failure |= failure->weight == FAILURE_FATAL;
        hindered = !hindered && failure->hindrance ? failure : hindered;
    }
    return kept;
}

static void weigh_failures(Rounds *rounds, Round *round)
{
    Promotions *promotions = &round->promotions;
    vec_each (each, &rounds->failures) {
        BuildFailure *failure = *each;
        if (failure->hindrance)
            continue;
        failure->is_relink = failure->step && step_links(failure->step) &&
                             map_has(&rounds->outdated, failure->step->target);
        /* A program that the build runs or inspects may differ in any way from the planned one. */
        const bool has_promoted =
            failure->step
                ? step_links(failure->step) && promote_for_link(promotions, failure)
                : failure->has_read_binary && promote_reduced(promotions, ~0U, EFFORT_PLANNED);
        if (has_promoted)
            round->needs_new_view |= !failure->step || failure->weight == FAILURE_TOLERATED;
        else if (failure->weight == FAILURE_FATAL)
            vec_push(rounds->prediction->arena, &round->standing, failure);
    }
}

static bool may_matter(const Finding *finding)
{
    return finding->severity != SEVERITY_NOTE || finding->references.len;
}

/* Only its link can tell why a file will not load, so one that was up to date is linked again. */
static void weigh_audit(Rounds *rounds, Round *round)
{
    vec_each (finding, &rounds->audit.report->findings) {
        const Map faulty = may_matter(*finding) ? products_at_fault(rounds->prediction->arena,
                                                                    &rounds->audit, *finding)
                                                : (Map){0};
        vec_each (entry, &faulty.entries) {
            Product *product = map_get(&rounds->located, entry->key);
            const Strings *names = entry->value;
            if (!product->step &&
                map_add(rounds->prediction->arena, &rounds->outdated, product->target)) {
                make_out_of_date(product->target);
                round->needs_another_run = true;
            } else if (product->step && ((*finding)->severity == SEVERITY_ERROR || names->len)) {
                promote_for_load(&round->promotions, product->step, names);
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
    const Rounds *rounds = data;
    if (rounds->audit_arena)
        arena_destroy(rounds->audit_arena);
}

/* An audit keeps every library mapped, so that of the round before is released. */
static const Check *check_for_audit(Rounds *rounds)
{
    release_audit(rounds);
    Arena *arena = rounds->audit_arena = arena_create();
    Check *check = arena_new(arena, Check);
    Context *context = arena_new(arena, Context);
    *check = *rounds->prediction->check;
    *context = *check->context;
    check->arena = context->arena = arena;
    check->context = context;
    return check;
}

/* A file that stays as it is when it is made out of date was not linked by this build. */
static void audit(Rounds *rounds)
{
    Arena *arena = rounds->prediction->arena;
    const Map all = products_locate(&rounds->products);
    rounds->located = (Map){0};
    vec_each (entry, &all.entries) {
        const Product *product = entry->value;
        if (product->step || !map_has(&rounds->outdated, product->target))
            map_put(arena, &rounds->located, entry->key, entry->value);
    }
    rounds->audit = audit_products(check_for_audit(rounds), &rounds->located);
    bool lacks_names = false;
    vec_each (finding, &rounds->audit.report->findings)
        lacks_names |= (*finding)->references.len > 0;
    if (lacks_names && opens_plugins_globally(rounds->prediction))
        audit_let_plugins_share(&rounds->audit);
}

static void outdate_reused_objects(Rounds *rounds, Round *round)
{
    const UnitList units = units_in_view(rounds->compiler->units);
    vec_each (unit, &units) {
        if ((*unit)->origin == ORIGIN_REUSED &&
            map_add(rounds->prediction->arena, &rounds->outdated, (*unit)->target)) {
            make_out_of_date((*unit)->target);
            round->needs_another_run = true;
        }
    }
}

static Round review(Rounds *rounds, const Shortcuts *shortcuts)
{
    const Prediction *prediction = rounds->prediction;
    Units *units = rounds->compiler->units;
    const PolicyKind policy = rounds->policy->kind;
    Round round = {.promotions = {prediction->check, units, rounds->compiler->front_end,
                                  .links = &rounds->links},
                   .all = rounds->result.failures,
                   .has_run = true};
    round.needs_new_view = promote_refused_stand_ins(&round.promotions);
    if (round.needs_new_view)
        return round;
    const bool is_partial = has_cheap_objects(units, 0);
    const bool may_complete = policy == POLICY_USUAL || policy == POLICY_ALL;
    if (is_partial && excuse_placeholder_failures(prediction->arena, &rounds->result) &&
        may_complete)
        round.needs_new_view = promote_placeholders(&round.promotions);
    rounds->failures = without_consequences(prediction->arena, &rounds->result.failures);
    /* A link that was made beside a placeholder has overlooked undefined names. */
    round.needs_new_view |= !is_partial && units_have_placeholder(units);
    if ((policy == POLICY_SURVEY && is_partial) || round.needs_new_view)
        return round;
    weigh_failures(rounds, &round);
    if (is_partial && !may_complete)
        return round;
    audit(rounds);
    if (is_partial)
        promote_definers(&round.promotions, prediction, &shortcuts->links.open_names,
                         &rounds->audit);
    else
        weigh_audit(rounds, &round);
    promote_for_false_success(&round.promotions);
    promote_for_running(&round.promotions, &rounds->result.products_run);
    if (shortcuts->links.has_other_architectures)
        promote_reduced(&round.promotions, REDUCED_ARCHITECTURES, EFFORT_EXACT);
    if (policy == POLICY_ALL && !rounds->result.status)
        outdate_reused_objects(rounds, &round);
    return round;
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

/* A step that the build has gone on without is not run again. */
static void keep_tolerated(Rounds *rounds, const BuildFailures *earlier)
{
    Arena *arena = rounds->prediction->arena;
    const BuildFailures gone = failures_missing_from(arena, earlier, &rounds->failures);
    vec_each (failure, &gone)
        if ((*failure)->weight == FAILURE_TOLERATED || (*failure)->hindrance)
            vec_push(arena, &rounds->failures, *failure);
}

static bool has_missed_promotion(const Promotions *promotions)
{
    vec_each (unit, &promotions->promoted)
        if ((*unit)->effort < (*unit)->least_effort)
            return true;
    return false;
}

static bool run_once(Rounds *rounds, Shortcuts *shortcuts, bool is_first, Error *error)
{
    const Project *project = rounds->prediction->tree->project;
    const BuildRequest request = {rounds->command,
                                  project->build_dir,
                                  rounds->view,
                                  shortcuts,
                                  .step_ended = step_ended,
                                  .target_failed = rounds->failure_proved ? target_failed : NULL,
                                  .data = rounds};
    if (!build_run(rounds->view->context, &request, &rounds->result, error))
        return false;
    rounds->hindrance = rounds->hindrance ? rounds->hindrance : rounds->result.hindrance;
    vec_each (name, &rounds->result.left_running)
        strings_add_once(rounds->prediction->arena, &rounds->left_running, *name);
    if (is_first)
        add_reused_files(project, rounds->compiler->units, &rounds->products);
    return true;
}

/* A recipe that has failed before is reported with what it printed then. */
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

/* What we have made out of date cannot fail in a first run, so no new view would confirm that. */
static bool may_fail_on_leftovers(const Rounds *rounds, const Round *previous, const Round *round)
{
    return previous->has_run && !rounds->outdated.entries.len &&
           failures_missing_from(rounds->prediction->arena, &round->standing, &previous->all).len;
}

/* False if the build is to run again in this view. */
static bool conclude(Rounds *rounds, const Round *previous, const Round *round,
                     RoundsResult *result)
{
    Arena *arena = rounds->prediction->arena;
    const bool has_work = round->promotions.promoted.len || round->needs_another_run;
    const char *raced_file = view_raced_file(arena);
    const bool has_race = raced_file != NULL;
    if (has_race)
        context_trace(rounds->view->context, "two recipes have raced for %s", raced_file);
    const bool is_doubtful = may_fail_on_leftovers(rounds, previous, round);
    rounds->racing =
        has_race ? round->standing
                 : failures_missing_from(arena, &previous->standing, &rounds->result.failures);
    const bool has_new_failure = failures_missing_from(arena, &round->standing, &previous->all).len;
    /* A failure beside a race is laid to the race only once cheap objects cannot be its cause. */
    const bool must_confirm =
        has_race && rounds->is_first_view && rounds->failures.len && round->promotions.promoted.len;
    const bool needs_one_job =
        !must_confirm &&
        (has_race || rounds->racing.len || (is_doubtful && !previous->promotions.promoted.len));
    /* With one job, a second run would hide a step that comes before its input. */
    const bool is_in_order = !rounds->is_parallel && round->standing.len;
    *result = needs_one_job && rounds->is_parallel ? ROUNDS_NEED_ONE_JOB
              : round->needs_new_view || must_confirm || is_doubtful ||
                      (round->promotions.promoted.len && is_in_order)
                  ? ROUNDS_NEED_NEW_VIEW
                  : ROUNDS_SETTLED;
    return *result != ROUNDS_SETTLED || is_in_order ||
           !(has_work || (has_new_failure && !rounds->hindrance));
}

bool rounds_run(Rounds *rounds, RoundsResult *result, Error *error)
{
    const Check *check = rounds->prediction->check;
    Round previous = {0};
    rounds->products.check = check;
    arena_defer(check->arena, release_audit, rounds);
    rounds->audit = audit_products(check, &rounds->located);
    for (unsigned number = 0; number < MOST_ROUNDS; number++) {
        Shortcuts *shortcuts = shortcuts_create(rounds->view->context, rounds->compiler);
        const BuildFailures earlier = rounds->failures;
        if (!run_once(rounds, shortcuts, number == 0, error))
            return false;
        *result = ROUNDS_NEED_NEW_VIEW;
        if (has_missed_promotion(&previous.promotions))
            return true;
        const Round round = review(rounds, shortcuts);
        keep_tolerated(rounds, &earlier);
        keep_first_failures(check->arena, &rounds->failures, &earlier);
        if (conclude(rounds, &previous, &round, result))
            return true;
        vec_each (unit, &round.promotions.promoted)
            make_out_of_date((*unit)->target);
        previous = round;
    }
    *result = ROUNDS_UNSETTLED;
    return true;
}
