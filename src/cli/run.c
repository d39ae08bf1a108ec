#include "cli/run.h"

#include "base/escape.h"
#include "base/mapping.h"
#include "base/path.h"
#include "base/pool.h"
#include "cli/help.h"
#include "cli/options.h"
#include "report/baseline.h"
#include "report/identity.h"
#include "report/merge.h"
#include "report/print.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_JOBS = 1024, DEFAULT_TIMEOUT_SECONDS = 300, MAX_TIMEOUT_SECONDS = 86400 };

typedef enum { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER } ColorChoice;

typedef struct {
    Backend backend;
    ColorChoice color;
} Choices;

int report_fatal_error(Arena *arena, const char *reason)
{
    fprintf(stderr, "cuda-probe: %s\n", escape_for_terminal(arena, reason));
    return EXIT_UNUSABLE;
}

static bool is_terminal(FILE *stream)
{
    return isatty(fileno(stream)) && str_compare(getenv("TERM"), "dumb") != 0;
}

static bool read_common_options(Invocation *invocation, Context *context, Choices *choices,
                                Error *error)
{
    Arena *arena = context->arena;
    size_t output, backend, color;
    context->jobs = pool_processors();
    context->timeout_seconds = DEFAULT_TIMEOUT_SECONDS;
    context->verbose = option_given(invocation, "verbose");
    context->topics = trace_topics_create(arena);
    if (!context->verbose && is_terminal(stderr))
        context->progress = progress_create(arena);
    if (!option_choice(arena, invocation, "format", "text json flags sarif patch", &output,
                       error) ||
        !option_choice(arena, invocation, "backend", "auto cpu gpu", &backend, error) ||
        !option_choice(arena, invocation, "color", "auto always never", &color, error) ||
        !option_number(invocation, "jobs", MAX_JOBS, &context->jobs, error) ||
        !option_number(invocation, "timeout", MAX_TIMEOUT_SECONDS, &context->timeout_seconds,
                       error))
        return false;
    invocation->output = (Output)output;
    *choices = (Choices){(Backend)backend, (ColorChoice)color};
    return true;
}

static bool report_gpu_failure(const Check *check, Backend backend, Error *error)
{
    const char *failure = engine_gpu_failure(check->engine);
    if (failure && backend == BACKEND_GPU)
        return fail(error, "the GPU failed: %s", failure);
    if (failure)
        report_add(check->report, &(Finding){.severity = SEVERITY_NOTE,
                                             .cause = CAUSE_NOT_INSTALLED,
                                             .message = "the GPU failed, and the CPU did its work",
                                             .why = failure});
    return true;
}

/* Discards the whole report if a file was truncated, since any finding may rest on its zeros. */
static void report_truncated_files(Check *check)
{
    const Strings paths = mappings_truncated(check->arena);
    if (!paths.len)
        return;
    check->report = report_create(check->arena);
    check->report->coverage =
        "Nothing was checked: run this again when the files are no longer being changed";
    vec_each (path, &paths)
        report_unchecked(check->report, *path, "was truncated while it was being read");
}

static void complete_report(Report *report, const Invocation *invocation, const Baseline *baseline)
{
    vec_each (operand, &invocation->operands)
        vec_push(report->arena, &report->roots, path_normalize(report->arena, *operand));
    report_sort(report);
    if (invocation->output != OUTPUT_PATCH) /* a patch lists each unfixed finding separately */
        report_merge_causes(report);
    identity_assign(report);
    if (!baseline)
        return;
    baseline_apply(baseline, report);
    report_sort(report);
}

static void print_report(const Check *check, const Invocation *invocation, ColorChoice color)
{
    FILE *stream = invocation->is_transparent ? stderr : stdout;
    const char *no_color = getenv("NO_COLOR");
    const TextStyle style = {
        .color = color == COLOR_ALWAYS ||
                 (color == COLOR_AUTO && is_terminal(stream) && !(no_color && *no_color)),
        .in_full = check->context->verbose};
    switch (invocation->output) {
    case OUTPUT_TEXT:
        report_print_text(check->report, style, stream);
        break;
    case OUTPUT_JSON:
        report_print_json(check->report, stream);
        break;
    case OUTPUT_SARIF:
        report_print_sarif(check->report, stream);
        break;
    case OUTPUT_PATCH:
        report_print_patch(check->report, stream, stderr);
        break;
    case OUTPUT_FLAGS:
        report_print_flags(check->report, stream, stderr);
        break;
    }
}

static bool is_proved_build_failure(const Finding *finding)
{
    return finding->severity == SEVERITY_ERROR && finding->certainty == CERTAINTY_PROVED &&
           finding->fails_at == STAGE_BUILD;
}

/* Prints one word that says more than the exit status, for scripts that cannot parse JSON. */
static void print_result(const Report *report, FILE *stream)
{
    const char *word = report_count(report, SEVERITY_ERROR)     ? "errors"
                       : report->unchecked.len                  ? "incomplete"
                       : report_count(report, SEVERITY_WARNING) ? "warnings"
                                                                : "clean";
    vec_each (finding, &report->findings)
        if (is_proved_build_failure(*finding))
            word = "build-fails";
    fprintf(stream, "%s\n", word);
}

static bool save(const Report *report, void (*print)(const Report *, FILE *), const char *path,
                 Error *error)
{
    if (!path)
        return true;
    FILE *file = fopen(path, "we");
    if (file)
        print(report, file);
    const bool is_written = file && !ferror(file);
    return (file && fclose(file) == 0 && is_written) ||
           fail(error, "cannot write %s: %s", path, strerror(errno));
}

static bool is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return a && b && stat(a, &first) == 0 && stat(b, &second) == 0 &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

/* A run that fails must not replace its own baseline, or the next run would accept its findings. */
static bool save_json(const Report *report, const Invocation *invocation, Error *error)
{
    const char *path = option_value(invocation, "save-json");
    if (report_exit_status(report) == EXIT_CLEAN ||
        !is_same_file(path, option_value(invocation, "baseline")))
        return save(report, report_print_json, path, error);
    fprintf(stderr,
            "cuda-probe: %s is the baseline, and is left as it was since this run has not passed; "
            "to accept the new findings, save it without --baseline\n",
            escape_for_terminal(report->arena, path));
    return true;
}

int run_command(Arena *arena, const Command *command, int argc, char **argv)
{
    Error error;
    Invocation invocation = {0};
    Choices choices;
    Context *context = arena_new(arena, Context);
    context->arena = arena;
    if (!options_parse(arena, command, argc, argv, &invocation, &error) ||
        !read_common_options(&invocation, context, &choices, &error))
        return report_fatal_error(arena, error.text);
    if (option_given(&invocation, "help")) {
        print_command_help(arena, command);
        return EXIT_CLEAN;
    }
    if (option_given(&invocation, "version")) {
        print_version();
        return EXIT_CLEAN;
    }
    if (invocation.output == OUTPUT_PATCH && !command->makes_patches)
        return report_fatal_error(arena, "--format=patch is for predict and build");
    const char *baseline_path = option_value(&invocation, "baseline");
    const Baseline *baseline = baseline_path ? baseline_read(arena, baseline_path, &error) : NULL;
    if (baseline_path && !baseline)
        return report_fatal_error(arena, error.text);
    context->cleanup = cleanup_start();
    context->sandbox = sandbox_create(arena, context->cleanup);
    Check check = {arena, context, engine_open(context, choices.backend, &error),
                   report_create(arena)};
    const bool has_run = check.engine && command->run(&check, &invocation, &error);
    context_progress(context, NULL, 0, 0);
    context_trace_suppressed(context);
    if (!has_run || !report_gpu_failure(&check, choices.backend, &error))
        return report_fatal_error(arena, error.text);
    report_truncated_files(&check);
    complete_report(check.report, &invocation, baseline);
    print_report(&check, &invocation, choices.color);
    if (!save_json(check.report, &invocation, &error) ||
        !save(check.report, print_result, option_value(&invocation, "save-result"), &error))
        return report_fatal_error(arena, error.text);
    return invocation.is_transparent ? invocation.transparent_status
                                     : (int)report_exit_status(check.report);
}
