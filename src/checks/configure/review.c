/*
 * Reviews a configure step of Autoconf, CMake, Meson or a hand-written script.
 *
 * 1. logs.c reads the step's log into a ConfigureLog. If we watched the step, its output fills in
 *    what the log lacks.
 * 2. If the step stopped, we find the test that stopped it, which may be in a sub-package.
 * 3. If it finished, we check that each feature that the arguments request, such as CUDA or MPI,
 *    was really enabled.
 * 4. diagnose/configure turns these faults into findings.
 *
 * The review reads only files, so it works the same for a step that ran earlier, one that ran under
 * `build` (watched.c), and one that ran in a private view (private_run.c).
 */
#include "checks/configure/review.h"

#include "base/file.h"
#include "base/path.h"
#include "base/walk.h"
#include "checks/configure/logs.h"
#include "diagnose/configure/reader.h"
#include "project/make/autoconf.h"

bool has_build_files(Arena *arena, const char *build_dir, ConfigureKind kind)
{
    if (kind == CONFIGURE_AUTOCONF)
        return autoconf_has_run(arena, build_dir);
    return path_is_file(path_join(arena, build_dir, "build.ninja")) ||
           path_is_file(path_join(arena, build_dir, "Makefile"));
}

/*
 * Returns the log FILE, or the parsed output of the step if FILE is stale or lacks the error. A
 * step that rejects its arguments exits before it starts a new log.
 */
static ConfigureLog newer_log(Arena *arena, const ConfigureReview *review,
                              const WatchedStep *watched, ConfigureLog file)
{
    const bool is_stale = watched && path_modified(path_join(arena, review->build_dir, file.path)) <
                                         watched->started_at;
    if (!watched || !(is_stale || (watched->status && !file.error)))
        return file;
    ConfigureLog printed =
        configure_log_parse(arena, file.kind, watched->console ? watched->console->text : "");
    printed.path = file.kind == CONFIGURE_MESON ? "meson.build" : "configure";
    return printed;
}

static ConfigureLog *read_log(const ConfigureReview *review, const WatchedStep *watched)
{
    Arena *arena = review->step.context->arena;
    const char *dir = review->build_dir;
    const BuildConsole *console = watched ? watched->console : NULL;
    ConfigureLog *log = arena_new(arena, ConfigureLog);
    if (review->step.kind == CONFIGURE_AUTOCONF)
        *log = newer_log(arena, review, watched, autoconf_log_in(arena, dir, dir));
    else if (review->step.kind == CONFIGURE_MESON)
        *log = newer_log(arena, review, watched, meson_log_in(arena, dir));
    else if (review->step.kind == CONFIGURE_CMAKE)
        *log = cmake_log_in(arena, dir, review->step.source_dir, console ? console->text : NULL);
    else
        *log = script_log_of(arena, console ? console : &(BuildConsole){.text = ""});
    if (watched && !watched->status)
        log->error = NULL;
    if (console && watched->status && !log->error) {
        const char *line = last_printed_line(arena, console);
        log->error = *line ? line : str_format(arena, "it ends with status %d", watched->status);
        log->tests_before_error = log->tests.len;
    }
    const char *download = console && log->error ? failed_download_in(arena, console->text) : NULL;
    if (download && !failed_download_in(arena, log->error))
        log->error = str_format(arena, "%s\n%s", download, log->error);
    /* Meson prints build files relative to the directory that it was started in. */
    const char *place =
        log->error_file ? strstr(log->error_file, path_base(review->step.source_dir)) : NULL;
    if (log->kind == CONFIGURE_MESON && log->error_file &&
        !path_is_file(path_join(arena, review->step.source_dir, log->error_file)))
        log->error_file =
            place && strchr(place, '/') ? strchr(place, '/') + 1 : path_base(log->error_file);
    return log;
}

/* Returns the log with the real error. The top log may only say that a sub-package failed. */
static const ConfigureLog *log_that_stopped(Arena *arena, const char *dir, const ConfigureLog *top)
{
    const ConfigureLogs parts =
        top->kind == CONFIGURE_AUTOCONF && top->error && top->has_test_output
            ? autoconf_logs_below(arena, dir)
            : (ConfigureLogs){0};
    const ConfigureLog *log = top;
    vec_each (part, &parts) {
        const Feature *feature = feature_mentioned(arena, log->error);
        const bool is_named = name_matches(log->error, "*onfigur*fail* *ail*onfigur*") ||
                              (feature && strcasestr(part->path, feature->title));
        if (!part->error || !is_named)
            break;
        log = part;
    }
    return log;
}

typedef struct {
    Arena *arena;
    const Feature *feature;
    int64_t since;
    const char *user; /* the first generated file that uses the feature */
} UseSearch;

static bool mentions_library(Arena *arena, const char *text, const Feature *feature)
{
    const Strings names = str_split(arena, feature->libraries, " ");
    vec_each (name, &names)
        if (strstr(text, str_format(arena, "-l%s", *name)) ||
            strstr(text, str_format(arena, "/lib%s.", *name)) ||
            strstr(text, str_format(arena, "/lib%s_static.", *name)))
            return true;
    return feature_is_cuda(feature) && strstr(text, ".cu.o");
}

static WalkStep look_for_use(const WalkEntry *entry, void *data)
{
    UseSearch *search = data;
    Error ignored;
    if (entry->kind == WALK_DIR)
        return name_matches(entry->name, ".* CMakeScratch CMakeTmp Check* meson-private")
                   ? WALK_SKIP_DIR
                   : WALK_ON;
    const bool is_generated =
        name_matches(entry->name, "build*.ninja impl-*.ninja link.txt") ||
        (search->since && name_matches(entry->name, "[Mm]akefile* *.mk *.mak *.inc") &&
         path_modified(entry->path) >= search->since);
    const char *text = is_generated ? file_read_text(search->arena, entry->path, &ignored) : NULL;
    if (text && mentions_library(search->arena, text, search->feature))
        search->user = entry->name;
    return search->user ? WALK_STOP : WALK_ON;
}

/*
 * Returns the fault that dropped FEATURE; its log is NULL if there is none. Autoconf logs its
 * results. For the other systems, we also look for the feature's libraries in the generated files.
 */
static ConfigureFault check_feature(const ConfigureReview *review, const WatchedStep *watched,
                                    ConfigureLog *log, const Feature *feature, const char *request)
{
    Arena *arena = review->step.context->arena;
    /* The summaries of CMake and Meson projects often just repeat what was requested. */
    vec_each (result, &log->switches)
        if (log->kind >= CONFIGURE_CMAKE && result->is_on && result->feature == feature)
            result->feature = NULL;
    const ConfigureFault fault = fault_that_dropped(arena, log, feature, request, false);
    if (!fault.log || log->kind == CONFIGURE_AUTOCONF)
        return fault;
    const bool is_script = log->kind == CONFIGURE_SCRIPT;
    UseSearch search = {arena, feature, .since = is_script && watched ? watched->started_at : 0};
    walk_tree(arena, review->build_dir, look_for_use, &search);
    if (search.user)
        vec_push(arena, &log->switches, (FeatureSwitch){feature, search.user, true, is_script});
    return fault_that_dropped(arena, log, feature, request, false);
}

static void find_dropped_features(ConfigureReview *review, const WatchedStep *watched,
                                  ConfigureLog *log)
{
    Arena *arena = review->step.context->arena;
    const FeatureList features = known_features();
    ConfigureLogs parts = {0};
    bool has_read_parts = log->kind != CONFIGURE_AUTOCONF;
    vec_each (feature, &features) {
        const char *request = feature_request(arena, feature, &review->step.arguments);
        if (!request)
            continue;
        ConfigureFault fault = check_feature(review, watched, log, feature, request);
        if (!has_read_parts)
            parts = autoconf_logs_below(arena, review->build_dir);
        has_read_parts = true;
        vec_each (part, &parts)
            if (!fault.log && part->has_finished &&
                feature_request(arena, feature, &part->arguments))
                fault = fault_that_dropped(arena, part, feature, request, true);
        if (fault.log)
            vec_push(arena, &review->faults, fault);
    }
}

static void find_stop(ConfigureReview *review, ConfigureLog *log)
{
    Arena *arena = review->step.context->arena;
    ConfigureFault fault =
        fault_that_stopped(arena, log_that_stopped(arena, review->build_dir, log));
    const bool may_be_search = log->kind == CONFIGURE_CMAKE && !fault.test && !log->error;
    if (may_be_search) {
        add_failed_searches(arena, review->build_dir, log);
        fault = fault_that_stopped(arena, log);
    }
    review->is_uncertain = !log->error && !(fault.test && strstr(fault.test->question, "work"));
    if (fault.log)
        vec_push(arena, &review->faults, fault);
}

ConfigureReview configure_review(const Check *check, const char *build_dir,
                                 const WatchedStep *watched)
{
    Arena *arena = check->arena;
    ConfigureReview review = {{check->context, .engine = check->engine}, .build_dir = build_dir};
    ConfigureStep *step = &review.step;
    step->kind = watched ? watched->kind : CONFIGURE_UNKNOWN;
    step->source_dir =
        watched ? watched->source_dir : configured_source_dir(arena, build_dir, &step->kind);
    if (!step->source_dir) {
        step->kind = CONFIGURE_UNKNOWN;
        return review;
    }
    ConfigureLog *log = read_log(&review, watched);
    step->arguments = watched ? watched->arguments : log->arguments;
    if (!watched && !log->has_test_output && step->kind == CONFIGURE_AUTOCONF)
        autoconf_arguments(arena, build_dir, &step->arguments, &(Error){0});
    review.test_count = log->tests.len;
    review.has_stopped = watched ? watched->status != 0
                                 : log->error || (step->kind == CONFIGURE_CMAKE &&
                                                  !has_build_files(arena, build_dir, step->kind));
    if (review.has_stopped) {
        find_stop(&review, log);
    } else if (watched || log->has_finished || step->kind == CONFIGURE_CMAKE) {
        if (step->kind == CONFIGURE_CMAKE)
            add_failed_searches(arena, build_dir, log);
        find_dropped_features(&review, watched, log);
    }
    return review;
}

void review_read_options(ConfigureReview *review)
{
    ConfigureStep *step = &review->step;
    Arena *arena = step->context->arena;
    if (step->options.len)
        return;
    if (step->kind == CONFIGURE_AUTOCONF)
        step->options = configure_options_read(arena, step->source_dir);
    else if (step->kind == CONFIGURE_CMAKE)
        step->options = configure_options_of_cmake(arena, step->source_dir, review->build_dir);
    else if (step->kind == CONFIGURE_MESON)
        step->options = configure_options_of_meson(arena, step->source_dir);
}

void review_report(ConfigureReview *review, Report *report, ConfigureAdvice *advice)
{
    vec_each (fault, &review->faults) {
        review_read_options(review);
        const Findings findings = configure_findings(&review->step, fault);
        vec_each (finding, &findings) {
            if (review->is_uncertain)
                finding->certainty = CERTAINTY_LIKELY;
            else
                advice_add_remedy(&review->step, finding, advice);
            report_add(report, finding);
        }
    }
}
