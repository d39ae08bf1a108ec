/* Runs the configure step and predict_configured(), and collects the remedies for each error. */
#include "checks/predict/configure_search/attempt.h"

#include "checks/configure/private_run.h"
#include "checks/predict/configured/configured.h"
#include "checks/predict/features.h"
#include "diagnose/configure/remedies.h"
#include "diagnose/configure_args.h"

typedef struct {
    const ConfigureLine *line;
    PredictRequest request;
    Tree tree;
    Prediction prediction;
} ConfiguredTree;

static bool open_configured_tree(void *data, Error *error)
{
    ConfiguredTree *configured = data;
    const ConfigureLine *line = configured->line;
    Tree *tree = &configured->tree;
    if (!tree_open(configured->prediction.check->context, line->build_dir, &(Strings){0}, tree,
                   error))
        return false;
    if (!tree->build_dir)
        return fail(error, "%s has passed, but has written no Makefile",
                    configure_title(line->kind));
    if (!tree->advice.configure_args.len)
        tree->advice.configure_args = line->arguments;
    return prediction_select(&configured->prediction, &configured->request, error);
}

/* As in flags.c, a build error gets no remedy if it is unproved or confined to tests. */
static Fixes remedies_for(ConfigureReview *review, Features *features, const Finding *finding)
{
    Arena *arena = review->step.context->arena;
    const bool is_of_build = finding->fails_at != STAGE_CONFIGURE;
    Fixes remedies = {0};
    if (is_of_build && (finding->certainty != CERTAINTY_PROVED ||
                        (finding->file && features_is_test(features, finding->file))))
        return remedies;
    review_read_options(review);
    vec_each (fix, &finding->fixes)
        if (fix->kind == FIX_CONFIGURE_WITH &&
            (!is_of_build || (!fix->is_alternative &&
                              !overrides_choice(arena, &review->step.arguments, fix->words.at[0]))))
            vec_push(arena, &remedies, *fix);
    if (is_of_build)
        remedies_add_all(&review->step, &remedies, remedies_for_finding(&review->step, finding));
    return remedies;
}

static void keep_result(Arena *arena, const Report *report, PrivateConfigure *run,
                        const Prediction *prediction, ConfigureAttempt *attempt)
{
    Features features = {.prediction = prediction};
    attempt->report = report_copy(arena, report);
    attempt->test_count = run->review.test_count;
    vec_each (finding, &attempt->report->findings) {
        if ((*finding)->severity != SEVERITY_ERROR)
            continue;
        AttemptError error = {.finding = *finding};
        const Fixes remedies = remedies_for(&run->review, &features, *finding);
        vec_each (remedy, &remedies)
            vec_push(arena, &error.remedies, fix_copy(arena, remedy));
        vec_push(arena, &attempt->errors, error);
    }
    attempt->result = run->review.has_stopped  ? ATTEMPT_STOPPED
                      : run->review.faults.len ? ATTEMPT_DROPPED_FEATURE
                      : !run->saved_dir        ? ATTEMPT_UNCHECKED
                      : attempt->errors.len    ? ATTEMPT_BUILD_FAILS
                                               : ATTEMPT_PASSED;
}

bool attempt_line(const Check *check, const PredictRequest *request, const ConfigureLine *line,
                  ConfigureAttempt *attempt, Error *error)
{
    Arena *arena = arena_create();
    Context context = *check->context;
    context.arena = arena;
    const Check own = {arena, &context, check->engine, report_create(arena)};
    ConfiguredTree configured = {line, *request,
                                 .prediction = {arena, &own, .tree = &configured.tree}};
    PrivateConfigure run = {&own, line, open_configured_tree, .data = &configured, request->edits};
    *attempt = (ConfigureAttempt){0};
    bool has_run = configure_privately(&run, error);
    configured.request.configured_state = run.saved_dir;
    configured.request.edits = (FileEdits){0}; /* the saved state already includes them */
    if (has_run && run.saved_dir)
        has_run = predict_configured(&configured.prediction, &configured.request, error);
    if (has_run)
        keep_result(check->arena, own.report, &run, &configured.prediction, attempt);
    context_progress(&context, NULL, 0, 0);
    arena_destroy(arena);
    return has_run;
}
