/*
 * The entry point of predict, which does one of three jobs. Each has a subdirectory:
 *
 *   configured/        The tree has a build directory. Its real build runs in a private view with
 *                      cheap compiles, so the findings are proved.
 *   unconfigured/      The tree is an Automake tree that has only been unpacked. Nothing can be
 *                      run, so the sources and Makefile.am files are analyzed, and the findings are
 *                      likely at best.
 *   configure_search/  With --configure, the configure step runs in a private view too, followed by
 *                      the first job. If that fails, other configure arguments are tried.
 *
 * Before the first two jobs, this file reviews the log of any earlier configure step, since a step
 * that failed or dropped a feature is usually the real problem.
 *
 * The other files in this directory are shared. tree.c, selection.c and prediction.c describe the
 * tree. flags.c, with features.c and needed_parts.c, suggests configure flags that avoid the
 * errors.
 */
#include "checks/predict/predict.h"

#include "base/path.h"
#include "checks/configure/review.h"
#include "checks/predict/configure_search/search.h"
#include "checks/predict/configured/configured.h"
#include "checks/predict/unconfigured/unconfigured.h"

/* Returns the directory in which a configure step may have run, even one that failed early. */
static const char *folder_to_review(const Context *context, const char *dir)
{
    Error ignored;
    const Project *project = project_open(context, dir, &ignored);
    return project && project->build_dir ? project->build_dir : path_real(context->arena, dir);
}

static bool has_same_words(const Strings *a, const Strings *b)
{
    vec_each (word, a)
        if (!strings_contain(b, *word))
            return false;
    return a->len == b->len;
}

/* Returns true if ARGUMENTS request a feature that the EARLIER arguments did not. */
static bool asks_for_more(Arena *arena, const Strings *arguments, const Strings *earlier)
{
    const FeatureList features = known_features();
    vec_each (feature, &features)
        if (feature_request(arena, feature, arguments) && !feature_request(arena, feature, earlier))
            return true;
    return false;
}

/* Reports a failed configure step in a tree that still has the build files of an earlier step. */
static void report_failed_reconfigure(const Check *check, ConfigureReview *review, const Tree *tree)
{
    Arena *arena = check->arena;
    Report *own = report_create(arena);
    review_report(review, own, &(ConfigureAdvice){0});
    const bool is_error =
        review->step.kind == CONFIGURE_AUTOCONF &&
        asks_for_more(arena, &review->step.arguments, &tree->project->configure_args);
    vec_each (finding, &own->findings) {
        (*finding)->severity = is_error ? SEVERITY_ERROR : SEVERITY_WARNING;
        vec_push(arena, &(*finding)->details, "the build still uses the earlier configuration");
        report_add(check->report, *finding);
    }
}

static bool report_only_stop(const Check *check, ConfigureReview *review)
{
    ConfigureAdvice advice = {0};
    review_report(review, check->report, &advice);
    advise(check->report, &advice);
    check->report->coverage =
        str_format(check->arena,
                   "Read the log of %s, which has not finished, so there is no build to predict.",
                   configure_title(review->step.kind));
    return true;
}

static bool predict_tree(const Check *check, const PredictRequest *request, const Tree *tree,
                         Error *error)
{
    Prediction prediction = {check->arena, check, .tree = tree};
    if (!prediction_select(&prediction, request, error))
        return false;
    check->report->file_dirs = strings_of(check->arena, tree->source_dir);
    if (tree->build_dir) {
        vec_push(check->arena, &check->report->file_dirs, tree->build_dir);
        return predict_configured(&prediction, request, error);
    }
    if (request->depth == DEPTH_ALL)
        report_add(
            check->report,
            &(Finding){SEVERITY_NOTE, CAUSE_NOT_INSTALLED,
                       .message = "--all needs a configured tree; only the sources were scanned"});
    predict_unconfigured(&prediction);
    return true;
}

bool predict(const Check *check, const PredictRequest *request, Error *error)
{
    if (request->runs_configure)
        return predict_with_configure(check, request, error);
    const char *dir = request->is_trial ? NULL : folder_to_review(check->context, request->dir);
    ConfigureReview review = dir ? configure_review(check, dir, NULL) : (ConfigureReview){0};
    const bool is_unfinished = review.has_stopped && review.faults.len &&
                               !has_build_files(check->arena, dir, review.step.kind);
    /* With different arguments, the user is asking about the next attempt, not the failed one. */
    const bool is_same_line = !request->configure_args.len ||
                              has_same_words(&request->configure_args, &review.step.arguments);
    Tree tree;
    const bool is_open =
        tree_open(check->context, request->dir,
                  is_unfinished && is_same_line ? &review.step.arguments : &request->configure_args,
                  &tree, error);
    if (is_unfinished && is_same_line && (!is_open || tree.build_dir))
        return report_only_stop(check, &review);
    if (!is_open)
        return false;
    if (review.has_stopped && !is_unfinished)
        report_failed_reconfigure(check, &review, &tree);
    else if (!is_unfinished || is_same_line)
        review_report(&review, check->report, &tree.advice);
    tree.has_failed_configure = is_unfinished && is_same_line;
    return predict_tree(check, request, &tree, error);
}
