#include "checks/build/build.h"

#include "base/path.h"
#include "checks/build/failures.h"
#include "checks/build/loading.h"
#include "checks/configure/watched.h"
#include "runner/programs.h"

enum { MOST_ANALYSES_WHILE_BUILDING = 32 };

typedef struct {
    Reporter reporter;
    Failures failures;
    Products products;
} WatchedBuild;

/*
 * A failed step is diagnosed at once, since pip and its like remove their folders on the way out.
 * But a configure script of the project's own logs hundreds of failures that mean nothing.
 */
static void step_ended(void *data, const BuildStep *step, const BuildFailure *failure)
{
    WatchedBuild *build = data;
    if (!failure && step->line.action == ACTION_LINK)
        products_add(&build->products, step);
    if (failure && !failure->is_logged && build->failures.reruns < MOST_ANALYSES_WHILE_BUILDING)
        failures_analyze(&build->failures, failure);
}

static const char *coverage(Arena *arena, const BuildResult *result, size_t failed, size_t audited)
{
    if (!result->compiles && !result->links && result->configure.argv.len)
        return "Saw a configure step, and no compile or link but its tests.";
    if (!result->compiles && !result->links)
        return "The build ran no compile and no link, so there was nothing to check.";
    return str_format(arena, "Saw %s and %s, of which %zu failed, and audited %s.",
                      str_count(arena, result->compiles, "compile"),
                      str_count(arena, result->links, "link"), failed,
                      str_count(arena, audited, "linked file"));
}

static void report_unseen_work(const Check *check, const BuildResult *result, const char *command)
{
    Report *report = check->report;
    if (result->client && !result->compiles && !result->links)
        report_unchecked(report, result->client,
                         "it has the work done elsewhere; run `cuda-probe build` there");
    if (result->status && !report_count(report, SEVERITY_ERROR) && !report->unchecked.len)
        report_unchecked(report, command,
                         str_format(check->arena,
                                    "it failed with status %d, but in no step that we saw; give "
                                    "its log to `cuda-probe explain`",
                                    result->status));
}

static void report_build(WatchedBuild *build, const BuildResult *result, const char *command)
{
    const Check *check = build->reporter.check;
    BuildFailures within = {0}; /* the command itself is no step */
    size_t failed_steps = 0;
    vec_each (failure, &result->failures) {
        failed_steps += (*failure)->kind == FAILURE_OF_STEP;
        if ((*failure)->step || (*failure)->process->parent)
            vec_push(check->arena, &within, *failure);
    }
    failures_report(&build->failures, &within);
    report_watched_configure(check, result);
    /* With no step to blame, a build may have failed in running what it made. */
    const Map products =
        result->status && failed_steps ? (Map){0} : products_locate(&build->products);
    const ProductAudit audit = audit_products(check, &products);
    report_products(&build->reporter, &audit);
    report_unseen_work(check, result, command);
    check->report->coverage = coverage(check->arena, result, failed_steps, products.entries.len);
}

/* CMake and hand-written scripts only print why they stop. */
static bool is_configure_command(const Strings *argv)
{
    return program_configures(argv) || str_eq(path_base(argv->at[0]), "configure");
}

bool check_build(const Check *check, const Strings *argv, bool output_to_stderr, BuiltTree *tree,
                 Error *error)
{
    WatchedBuild build = {
        .reporter.check = check, .failures.reporter = &build.reporter, .products.check = check};
    const BuildRequest request = {*argv, .output_to_stderr = output_to_stderr,
                                  .keeps_console = is_configure_command(argv),
                                  .step_ended = step_ended, .data = &build};
    BuildResult result;
    if (!build_run(check->context, &request, &result, error))
        return false;
    if (result.ptrace_error) {
        report_unchecked(check->report, argv->at[0],
                         str_format(check->arena,
                                    "it ran unseen, since ptrace is refused here (%s); if it "
                                    "failed, give its log to `cuda-probe explain`",
                                    strerror(result.ptrace_error)));
        return true;
    }
    report_build(&build, &result, argv->at[0]);
    const Project *project = build.reporter.project;
    if (!project && result.tool_dir)
        project = project_around(check->context, result.tool_dir);
    *tree = (BuiltTree){project ? project->build_dir : NULL,
                        .was_up_to_date = !result.status && !result.compiles && !result.links};
    if (project && str_eq(project_build_file(project), "Makefile"))
        tree->make_variables = result.make_variables;
    return true;
}
