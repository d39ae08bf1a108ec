/*
 * Passes the configure step in a log to the same diagnosis that `configure` uses, without running
 * anything.
 */
#include "checks/explain/configure_step.h"

#include "base/path.h"
#include "checks/configure/review.h"

/*
 * Returns the options that can be inferred from LOG: those that a test names, and those that every
 * MCA project has.
 */
static ConfigureOptions options_shown(Arena *arena, const ConfigureLog *log)
{
    Strings names = {0};
    vec_each (test, &log->tests) {
        const char *option = strstr(test->question, " --with-");
        if (option)
            strings_add_once(arena, &names,
                             str_slice(arena, option + 1, strcspn(option + 1, " =")));
    }
    const FeatureList features = known_features();
    for (size_t i = 0; log->has_components && i < features.len; i++)
        strings_add_once(arena, &names,
                         str_format(arena, "--with-%s-libdir",
                                    str_split(arena, features.at[i].names, " ").at[0]));
    ConfigureOptions options = {0};
    vec_each (name, &names)
        vec_push(arena, &options, (ConfigureOption){*name, "", "", .text = ""});
    return options;
}

/*
 * If PATH is a log in a build directory on this machine, reviews that whole directory, whose other
 * logs may say more.
 */
static ConfigureReview review_of_folder(const Check *check, const char *path)
{
    Arena *arena = check->arena;
    const char *real = path ? path_real(arena, path) : NULL;
    if (!real ||
        !name_matches(real, "*/config.log */CMakeFiles/CMake*.log */CMakeFiles/CMake*.yaml"))
        return (ConfigureReview){0};
    const char *dir = path_dir(arena, real);
    return configure_review(check, str_ends(real, "/config.log") ? dir : path_dir(arena, dir),
                            NULL);
}

static bool has_error_at_configure(const Report *report)
{
    vec_each (finding, &report->findings)
        if ((*finding)->severity == SEVERITY_ERROR && (*finding)->fails_at == STAGE_CONFIGURE)
            return true;
    return false;
}

/*
 * Whether FINDING has a known cause. If not, its error is only quoted, like any other unexplained
 * error in a log.
 */
static bool names_cause(const Finding *finding)
{
    return finding->cause != CAUSE_STEP_FAILED || finding->fixes.at[0].kind == FIX_CONFIGURE_WITH ||
           finding->root_cause;
}

void explain_configure_step(const Check *check, Log *log, const char *path)
{
    Arena *arena = check->arena;
    ConfigureLog *shown = &log->configure;
    if (!shown->kind || has_error_at_configure(check->report))
        return;
    shown->path = path;
    ConfigureReview review = review_of_folder(check, path);
    if (review.step.kind) {
        review_read_options(&review);
    } else {
        review.step = (ConfigureStep){check->context, check->engine, shown->kind, shown->arguments,
                                      .options = options_shown(arena, shown)};
        review.faults = faults_in_log(arena, shown);
    }
    review.step.runs_nothing = true;
    if (review.has_stopped && !review.faults.len)
        log->failure = "CMake did not finish, and only its console output gives the reason";
    vec_each (fault, &review.faults) {
        const Findings findings = configure_findings(&review.step, fault);
        vec_each (finding, &findings) {
            if (!names_cause(finding)) {
                log->failure = finding->why
                                   ? str_format(arena, "%s (%s)", finding->message, finding->why)
                                   : finding->message;
                continue;
            }
            advice_add_remedy(&review.step, finding, &log->configuration);
            report_add(check->report, finding);
        }
    }
}
