/*
 * cuda-probe toolchain checks that the compilers, CUDA, MPI and OpenCL on this machine work
 * together. It does so as a configure script would, by building and running small test programs
 * (probe.c). The steps run in four rounds:
 *
 * 1. Choose the C compiler and the CUDA toolkit (choice.c).
 * 2. Link the CUDA runtime (runtime.c) and MPI (mpi_link.c), each by itself.
 * 3. Check the static runtime and the driver API (runtime.c), the GPU (gpu.c), and the libraries
 *    below MPI (stack.c).
 * 4. Check nvcc (kernel.c), MPI with CUDA (mpi_cuda.c) and OpenCL (opencl.c), and list the toolkits
 *    (toolkit_list.c).
 *
 * The steps of a round run in parallel, since they mostly wait for compilers. They share a
 * Toolchain (state.h), but each has its own report, and the reports are joined in a fixed order so
 * that the output is repeatable. Finally, variables.c adds the flags that worked.
 */
#include "checks/toolchain/toolchain.h"

#include "base/pool.h"
#include "checks/toolchain/probe.h"

enum { CHOOSE, LINK_ALONE, INSPECT, LINK_TOGETHER, ROUND_COUNT };

/* The steps, in the order of the report. A step may use the results of earlier rounds. */
static const struct {
    ToolchainStep *run;
    int round;
} steps[] = {
    {choose_compiler, CHOOSE},
    {choose_toolkit, CHOOSE},
    {list_toolkits, LINK_TOGETHER},
    {check_runtime, LINK_ALONE},
    {check_static_runtime, INSPECT},
    {check_driver_api, INSPECT},
    {check_gpu, INSPECT},
    {check_kernel, LINK_TOGETHER},
    {check_mpi, LINK_ALONE},
    {check_stack, INSPECT},
    {check_mpi_with_cuda, LINK_TOGETHER},
    {check_opencl, LINK_TOGETHER},
};

typedef struct {
    Toolchain *tools;
    int round;
    Report *reports[COUNT_OF(steps)];
} Schedule;

static void run_step(void *data, size_t index)
{
    Schedule *run = data;
    if (steps[index].round == run->round)
        steps[index].run(run->tools, run->reports[index]);
}

static const char *coverage(const Toolchain *tools, Strings linked)
{
    Arena *arena = tools->arena;
    if (!linked.len)
        return "No test program was linked.";
    const char *last = linked.at[--linked.len];
    return str_format(
        arena, "Linked %s%s%s%s.", strings_join(arena, &linked, ", "),
        linked.len > 1 ? ", and "
        : linked.len   ? " and "
                       : "",
        last, tools->request->host ? "; none was run, since they are for another machine" : "");
}

static void join_reports(const Schedule *run, Report *whole)
{
    Arena *arena = whole->arena;
    Strings linked = {0};
    array_each (each, run->reports) {
        const Report *part = *each;
        report_take_findings(whole, part);
        json_object_update(whole->extra, part->extra);
        if (part->coverage)
            vec_push(arena, &linked, part->coverage);
    }
    whole->coverage = coverage(run->tools, linked);
}

bool toolchain_check(const Check *check, const ToolchainRequest *request, Error *error)
{
    Toolchain tools = {.arena = check->arena,
                       .context = check->context,
                       .request = request,
                       .engine = check->engine,
                       .engine_lock = PTHREAD_MUTEX_INITIALIZER,
                       .dir = context_scratch(check->context, "toolchain", error)};
    if (!tools.dir || !probes_write(&tools, error))
        return false;
    Schedule run = {.tools = &tools};
    array_each (report, run.reports)
        *report = report_create(check->arena);
    for (; run.round < ROUND_COUNT && (run.round == CHOOSE || tools.cc.len); run.round++) {
        context_progress(check->context, "building test programs", (size_t)run.round, ROUND_COUNT);
        pool_run(check->context->jobs, COUNT_OF(steps), run_step, &run);
    }
    context_progress(check->context, "", ROUND_COUNT, ROUND_COUNT);
    join_reports(&run, check->report);
    report_variables(&tools, check->report);
    return true;
}
