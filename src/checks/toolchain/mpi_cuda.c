/*
 * Checks that MPI and CUDA link into one program, and whether the MPI takes device pointers. With a
 * GPU, a real transfer decides, since what an MPI reports about itself can be wrong either way.
 * Without a GPU, that report is combined with the blockers that blockers.c finds.
 */
#include "base/shell.h"
#include "checks/toolchain/blockers.h"
#include "checks/toolchain/probe.h"

#include <stdlib.h>

typedef struct {
    enum { AWARE_UNKNOWN, AWARE_YES, AWARE_NO } state;
    const char *why;
    const char *fix; /* set if only the MPI's setup is at fault; otherwise NULL */
} CudaAwareness;

/* Variables that turn on CUDA support that is built in but off. */
static const struct {
    const char *family, *setting;
} switches[] = {
    {"Open MPI", "OMPI_MCA_opal_cuda_support=true"},
    {"Open MPI", "OMPI_MCA_pml=ucx"},
    {"MPICH", "MPIR_CVAR_ENABLE_GPU=1"},
    {"Cray MPICH", "MPICH_GPU_SUPPORT_ENABLED=1"},
    {"MVAPICH", "MV2_USE_CUDA=1"},
    {"Intel MPI", "I_MPI_OFFLOAD=1"},
};

static ProbeResult link_with_both(const Toolchain *tools, const char *unit, const char *output)
{
    Arena *arena = tools->arena;
    Strings libs = strings_from(arena, tools->cuda.libs.at, tools->cuda.libs.len);
    strings_append(arena, &libs, &tools->driver_libs);
    return mpi_build(tools, (ProbeBuild){unit, output, .uses_cuda = true, .after = libs});
}

static bool value_is(const char *value, const char *expected)
{
    return str_compare(value, expected) == 0;
}

/* Returns what the MPI reports about itself, in its headers or at run time. */
static CudaAwareness ask_mpi(const Toolchain *tools)
{
    if (value_is(tools->mpi.declared, "yes"))
        return (CudaAwareness){AWARE_YES, .why = "its headers say that it was built with CUDA"};
    if (value_is(tools->mpi.declared, "no"))
        return (CudaAwareness){AWARE_NO, .why = "its headers say that it was built without CUDA"};
    if (tools->request->host)
        return (CudaAwareness){.why = "its headers do not say, and a cross build runs nothing"};
    const ProbeResult run = probe_run(tools, "mpi", tools->mpi.environment);
    const char *built = probe_value(tools, &run, "built");
    if (value_is(probe_value(tools, &run, "queried"), "yes"))
        return (CudaAwareness){AWARE_YES, .why = "it reports so at run time"};
    if (value_is(built, "yes"))
        return (CudaAwareness){AWARE_YES, .why = "it was configured with CUDA, and loads it"};
    if (value_is(built, "no"))
        return (CudaAwareness){AWARE_NO,
                               .why = "it loads no CUDA library, so it was built without CUDA"};
    return (CudaAwareness){
        .why = built || run.has_passed
                   ? "it does not report its CUDA support, so only a transfer on a GPU can tell"
                   : run.diagnostic};
}

static ProbeResult transfer(const Toolchain *tools, const char *setting)
{
    /* Open MPI 4 would start a daemon for this one process, and look for ssh. */
    Strings environment = strings_of(tools->arena, "OMPI_MCA_ess_singleton_isolated=1");
    strings_append(tools->arena, &environment, &tools->mpi.environment);
    if (setting)
        vec_push(tools->arena, &environment, setting);
    return probe_run(tools, "transfer", environment);
}

static bool arrives_with(const Toolchain *tools, const char *setting)
{
    const ProbeResult run = transfer(tools, setting);
    return value_is(probe_value(tools, &run, "arrived"), "yes");
}

static const char *setting_that_works(const Toolchain *tools, const Blocker *blocker)
{
    if (blocker->setting && arrives_with(tools, blocker->setting))
        return blocker->setting;
    array_each (entry, switches)
        if (str_starts(tools->mpi.name, entry->family) &&
            str_compare(entry->setting, blocker->setting) != 0 &&
            arrives_with(tools, entry->setting))
            return entry->setting;
    return NULL;
}

/*
 * Sends a device buffer through MPI, and updates ANSWER. Returns false, leaving ANSWER unchanged,
 * if the transfer could not be tried.
 */
static bool try_on_gpu(const Toolchain *tools, Report *report, const Blocker *blocker,
                       CudaAwareness *answer)
{
    Arena *arena = tools->arena;
    const ProbeResult link = link_with_both(tools, "transfer.c", "transfer");
    const ProbeResult run = link.has_passed ? transfer(tools, NULL) : link;
    const char *arrived = probe_value(tools, &run, "arrived");
    if (!probe_value(tools, &run, "started")) {
        report_unchecked(report, "a device buffer through MPI", run.diagnostic);
        return false;
    }
    if (value_is(arrived, "yes")) {
        *answer = (CudaAwareness){AWARE_YES, .why = "a device buffer went through it"};
        return true;
    }
    const char *setting = setting_that_works(tools, blocker);
    const char *result = arrived             ? "a device buffer that went through it came out wrong"
                         : run.was_cut_short ? "given a device buffer, it hung"
                                             : "given a device buffer, it crashed";
    *answer = (CudaAwareness){
        AWARE_NO,
        answer->state == AWARE_NO ? str_format(arena, "%s: %s", result, answer->why) : result,
        setting ? str_format(arena, "turn it on, which was tried: export %s", setting) : NULL};
    return true;
}

/*
 * Combines BLOCKER with ANSWER. After a real transfer, a blocker only explains a failure. Without
 * one, a certain blocker decides.
 */
static void apply_blocker(Arena *arena, const Blocker *blocker, bool has_transferred,
                          CudaAwareness *answer)
{
    if (!blocker->why || (has_transferred ? answer->state != AWARE_NO : !blocker->is_certain))
        return;
    answer->state = AWARE_NO;
    answer->why =
        has_transferred ? str_format(arena, "%s: %s", answer->why, blocker->why) : blocker->why;
    answer->fix = answer->fix ? answer->fix : blocker->fix;
}

static const char *how_to_get_one(const Toolchain *tools)
{
    return str_format(tools->arena,
                      "build MPI with ./configure --with-cuda=%s, or name one "
                      "that was built that way: --with-mpi=WRAPPER",
                      tools->toolkit ? shell_quote(tools->arena, tools->toolkit->root) : "DIR");
}

static void report_aware(const Toolchain *tools, Report *report, const CudaAwareness *answer,
                         const Blocker *blocker)
{
    const char *release = tools->stack.mpi.cuda_release;
    add_fact(report, "MPI+CUDA", "CUDA-aware%s%s: %s", release ? ", for CUDA " : "",
             release ? release : "", answer->why);
    if (blocker->why && !blocker->setting)
        add_finding(report, SEVERITY_WARNING, CAUSE_MPI_NOT_CUDA_AWARE, STAGE_CALL,
                    str_format(tools->arena, "between nodes, %s may not take device pointers",
                               tools->mpi.name),
                    blocker->why, blocker->fix);
}

static void report_answer(const Toolchain *tools, Report *report, const CudaAwareness *answer,
                          const Blocker *blocker)
{
    Arena *arena = tools->arena;
    const bool is_required = tools->request->required.cuda_aware_mpi;
    const char *name = tools->mpi.name;
    json_object_set_new(report->extra, "cuda_aware_mpi",
                        answer->state == AWARE_UNKNOWN ? json_null()
                                                       : json_boolean(answer->state == AWARE_YES));
    if (answer->state == AWARE_YES)
        report_aware(tools, report, answer, blocker);
    else if (answer->state == AWARE_NO)
        add_finding(report, is_required ? SEVERITY_ERROR : SEVERITY_NOTE, CAUSE_MPI_NOT_CUDA_AWARE,
                    STAGE_CALL,
                    str_format(arena, "%s cannot take device pointers%s", name,
                               answer->fix ? " as it is set up" : ""),
                    answer->why,
                    answer->fix   ? answer->fix
                    : is_required ? how_to_get_one(tools)
                                  : NULL);
    else if (is_required)
        report_unchecked(report, "whether MPI is CUDA-aware", answer->why);
    else
        add_finding(report, SEVERITY_NOTE, CAUSE_MPI_NOT_CUDA_AWARE, STAGE_NONE,
                    str_format(arena, "whether %s takes device pointers is not known", name),
                    answer->why, NULL);
}

static void check_one_runtime(const Toolchain *tools, Report *report, const Binary *binary)
{
    Arena *arena = tools->arena;
    if (!binary || !tools->toolkit->release)
        return;
    vec_each (needed, &binary->needed) {
        const char *major = str_after(*needed, "libcudart.so.");
        if (major && strtoul(major, NULL, 10) != tools->toolkit->release / 1000)
            add_finding(
                report, SEVERITY_WARNING, CAUSE_MIXED_RUNTIME, STAGE_LOAD,
                "MPI programs would load two CUDA runtimes",
                str_format(arena, "%s needs %s, and this toolkit is CUDA %s", binary->path, *needed,
                           release_name(arena, tools->toolkit->release)),
                str_format(arena, "use a toolkit of CUDA %s, or rebuild MPI with this one", major));
    }
}

static bool links_with_cuda(Toolchain *tools, Report *report)
{
    check_one_runtime(tools, report, tools->mpi.library);
    const ProbeResult link = link_with_both(tools, "mpi_cuda.c", "mpi-cuda");
    if (link.has_passed)
        report->coverage = "MPI with CUDA";
    else
        probe_report_failure(tools, report, &link, severity_if(tools->request->required.mpi),
                             "MPI with CUDA", "MPI and CUDA do not link into one program");
    return link.has_passed;
}

void check_mpi_with_cuda(Toolchain *tools, Report *report)
{
    if (!tools->mpi.name || !(tools->runtime_links || tools->request->required.cuda_aware_mpi))
        return;
    const bool can_transfer =
        tools->runtime_links && links_with_cuda(tools, report) && tools->gpu_sm;
    CudaAwareness answer = ask_mpi(tools);
    Blocker blocker = answer.state == AWARE_NO ? (Blocker){0} : find_blocker(tools);
    if ((answer.state == AWARE_NO || blocker.why) && is_carried_by_ucx(tools)) {
        add_finding(report, SEVERITY_WARNING, CAUSE_MPI_NOT_CUDA_AWARE, STAGE_CALL,
                    "only UCX takes device pointers, so a reduction on a device buffer may crash",
                    blocker.why ? blocker.why : answer.why,
                    blocker.fix ? blocker.fix : how_to_get_one(tools));
        answer = (CudaAwareness){
            AWARE_YES, .why = "it sends its messages through UCX, which has CUDA support"};
        blocker = (Blocker){0};
    }
    const bool has_transferred = can_transfer && try_on_gpu(tools, report, &blocker, &answer);
    apply_blocker(tools->arena, &blocker, has_transferred, &answer);
    report_answer(tools, report, &answer, &blocker);
}
