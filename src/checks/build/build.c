/*
 * cuda-probe build runs the user's build command unchanged, and turns what happens into findings.
 *
 * 1. runner/run.c traces the build, and reports each compile and link as it ends.
 * 2. failures.c diagnoses each failure. A compile or link goes to the code of `cuda-probe link`
 *    (step_analysis.c), and any other recipe to recipe_failures.c.
 * 3. products.c keeps track of the programs and shared objects that were linked.
 * 4. product_audit.c checks that these products will load, and loading.c explains each problem in
 *    terms of the link that caused it.
 *
 * predict reports on its private build through steps 2 to 4 as well, so both commands give the same
 * diagnosis. reporter.c holds the differences in how they name files.
 */
#include "checks/build/build.h"

#include "base/path.h"
#include "checks/build/failures.h"
#include "checks/build/loading.h"
#include "checks/configure/watched.h"
#include "runner/programs.h"

enum { MAX_ANALYSES_WHILE_BUILDING = 32 };

typedef struct {
    Reporter reporter;
    Failures failures;
    Products products;
} WatchedBuild;

/*
 * A failed step is diagnosed at once, since tools such as pip delete their build directories when
 * they exit. Steps whose errors go to a log are left until the end, because a hand-written
 * configure script logs hundreds of harmless failures.
 */
static void step_ended(void *data, const BuildStep *step, const BuildFailure *failure)
{
    WatchedBuild *build = data;
    if (!failure && step->line.action == ACTION_LINK)
        products_add(&build->products, step);
    if (failure && !failure->is_logged && build->failures.reruns < MAX_ANALYSES_WHILE_BUILDING)
        failures_analyze(&build->failures, failure);
}

static const char *coverage(Arena *arena, const BuildResult *result, size_t failed, size_t audited)
{
    if (!result->compiles && !result->links && result->configure.argv.len)
        return "Saw a configure step, and no compile or link other than its tests.";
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
        report_unchecked(
            report, result->client,
            "it runs the build in a daemon, a container or on another machine; run `cuda-probe build` there");
    if (result->status && !report_count(report, SEVERITY_ERROR) && !report->unchecked.len)
        report_unchecked(
            report, command,
            str_format(check->arena,
                       "it failed with status %d, but not in any step that was traced; give "
                       "its log to `cuda-probe explain`",
                       result->status));
}

static void report_build(WatchedBuild *build, const BuildResult *result, const char *command)
{
    const Check *check = build->reporter.check;
    BuildFailures within = {0}; /* excludes the failure of the build command itself */
    size_t failed_steps = 0;
    vec_each (failure, &result->failures) {
        failed_steps += (*failure)->kind == FAILURE_OF_STEP;
        if ((*failure)->step || (*failure)->process->parent)
            vec_push(check->arena, &within, *failure);
    }
    failures_report(&build->failures, &within);
    report_watched_configure(check, result);
    /* If no step failed, the build may have failed by running a product that does not load. */
    const Map products =
        result->status && failed_steps ? (Map){0} : products_locate(&build->products);
    const ProductAudit audit = audit_products(check, &products);
    report_products(&build->reporter, &audit);
    report_unseen_work(check, result, command);
    check->report->coverage = coverage(check->arena, result, failed_steps, products.entries.len);
}

/* The output of a configure command is kept, since CMake and scripts do not log why they stop. */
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
        report_unchecked(
            check->report, argv->at[0],
            str_format(check->arena,
                       "it ran without tracing, since ptrace is not permitted here (%s); if it "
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
