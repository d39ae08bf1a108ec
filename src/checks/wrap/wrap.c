#include "checks/wrap/wrap.h"

#include "base/path.h"
#include "checks/wrap/failures.h"
#include "checks/wrap/loading.h"
#include "checks/wrap/tracer.h"

/* A process has one tracer at most. */
#define TRACERS "gdb cuda-gdb lldb strace ltrace rr cuda-probe compute-sanitizer nsys ncu"
/* These have a server, or another machine, do the work. */
#define CLIENTS "bazel bazelisk buck2 docker podman ssh srun sbatch qsub"

typedef struct {
    const Check *check;
    VEC(BuildStep *) running;
    Failures failures;
    Products products;
    size_t compiles, links;
    const char *dir;        /* where the first make or ninja works, or NULL */
    Strings make_variables; /* those that it was given */
    const char *client;     /* the first of CLIENTS that was run, or NULL */
} WrappedBuild;

static void destroy_arena(void *arena)
{
    arena_destroy(arena);
}

static void note_program(WrappedBuild *build, pid_t pid, const Strings *argv)
{
    Arena *arena = build->check->arena;
    const char *name = path_base(argv->at[0]);
    if (!build->client && str_among(name, CLIENTS))
        build->client = str_copy(arena, name);
    if (build->dir || !str_among(name, "make gmake ninja"))
        return;
    build->dir = traced_link(arena, pid, "cwd");
    for (size_t i = 1; i < argv->len; i++) {
        const char *word = argv->at[i], *dir = str_after(word, "-C");
        if (dir)
            build->dir =
                path_join(arena, build->dir, *dir || i + 1 == argv->len ? dir : argv->at[++i]);
        else if (*word != '-' && strchr(word, '='))
            vec_push(arena, &build->make_variables, str_copy(arena, word));
    }
}

/* LeakSanitizer traces its own program, so the build's own tests and generators are left alone. */
static bool must_be_left(const WrappedBuild *build, Arena *arena, pid_t pid, const Strings *argv)
{
    const bool is_our_link = argv->len > 1 && str_eq(argv->at[1], "link");
    return (str_among(path_base(argv->at[0]), TRACERS) && !is_our_link) ||
           (build->products.by_output.entries.len &&
            map_has(&build->products.by_output, traced_link(arena, pid, "exe")));
}

static TraceChoice started(void *data, pid_t pid)
{
    WrappedBuild *build = data;
    Arena *arena = arena_create();
    const Strings argv = traced_strings(arena, pid, "cmdline");
    BuildStep *step = step_of_process(arena, pid, &argv);
    if (step) {
        vec_push(build->check->arena, &build->running, step);
        return TRACE_END_ONLY;
    }
    if (argv.len)
        note_program(build, pid, &argv);
    const bool is_left = argv.len && must_be_left(build, arena, pid, &argv);
    arena_destroy(arena);
    return is_left ? TRACE_NO_MORE : TRACE_DESCENDANTS;
}

/* True if STEP is needed later. */
static bool record(WrappedBuild *build, const BuildStep *step, int status)
{
    if (step_is_probe(step))
        return false;
    ++*(step_links(step) ? &build->links : &build->compiles);
    if (status) {
        failures_add(&build->failures, step, status);
        return true;
    }
    failures_cancel(&build->failures, step);
    if (step->line.action == ACTION_LINK)
        products_add(&build->products, step);
    return step->line.action == ACTION_LINK;
}

static void ended(void *data, pid_t pid, int status)
{
    WrappedBuild *build = data;
    failures_note_end(&build->failures, pid, status);
    vec_each (each, &build->running) {
        BuildStep *step = *each;
        if (step->pid != pid)
            continue;
        *each = build->running.at[--build->running.len];
        if (record(build, step, status))
            arena_defer(build->check->arena, destroy_arena, step->arena);
        else
            arena_destroy(step->arena);
        return;
    }
}

static const char *coverage(const WrappedBuild *build, size_t failed, size_t audited)
{
    Arena *arena = build->check->arena;
    if (!build->compiles && !build->links)
        return "The build ran no compile and no link, so there was nothing to check.";
    return str_format(arena, "Saw %s and %s, of which %zu failed, and audited %s.",
                      str_count(arena, build->compiles, "compile"),
                      str_count(arena, build->links, "link"), failed,
                      str_count(arena, audited, "linked file"));
}

static void account_for_the_unseen(const WrappedBuild *build, const char *command, int status)
{
    Arena *arena = build->check->arena;
    Report *report = build->check->report;
    if (build->client && !build->compiles && !build->links)
        report_unchecked(report, build->client,
                         "it has the work done elsewhere; run `cuda-probe build` there");
    if (status && !report_count(report, SEVERITY_ERROR) && !report->unchecked.len)
        report_unchecked(report, command,
                         str_format(arena,
                                    "it failed with status %d, but in no compile or link; give "
                                    "its log to `cuda-probe explain`",
                                    status));
}

/* Returns the project that the findings are about, or NULL. */
static const Project *report_build(WrappedBuild *build, const char *command, int status)
{
    const size_t failed = failures_report(&build->failures);
    /* With no step to blame, a build may have failed in running what it made. */
    const Map products = status && failed ? (Map){0} : products_locate(&build->products);
    const Project *project = audit_products(build->check, &products);
    account_for_the_unseen(build, command, status);
    build->check->report->coverage = coverage(build, failed, products.entries.len);
    return build->failures.project ? build->failures.project : project;
}

bool wrap_build(const Check *check, const Strings *argv, bool output_to_stderr, WrappedTree *tree,
                Error *error)
{
    WrappedBuild build = {check, .failures = failures_create(check), .products = {.check = check}};
    TracedRun run;
    if (!trace_command(check->context, argv, output_to_stderr,
                       &(TraceObserver){started, ended, &build}, &run, error))
        return false;
    if (run.refusal) {
        report_unchecked(check->report, argv->at[0],
                         str_format(check->arena,
                                    "it ran unseen, since ptrace is refused here (%s); if it "
                                    "failed, give its log to `cuda-probe explain`",
                                    strerror(run.refusal)));
        return true;
    }
    const Project *project = report_build(&build, argv->at[0], run.status);
    if (!project && build.dir)
        project = project_around(check->context, build.dir);
    *tree = (WrappedTree){.request.dir = project ? project->build_dir : NULL,
                          .was_up_to_date = !run.status && !build.compiles && !build.links};
    if (project && str_eq(project_build_file(project), "Makefile"))
        tree->request.configure_args = build.make_variables;
    return true;
}
