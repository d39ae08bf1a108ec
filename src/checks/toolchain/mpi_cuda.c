/*
 * MPI and CUDA in one program, and whether that MPI takes device pointers. With a GPU, a real
 * transfer decides, since an MPI's own word can be wrong both ways. Without one, its word must do.
 */
#include "base/path.h"
#include "base/shell.h"
#include "checks/toolchain/probe.h"

#include <stdlib.h>

typedef enum { AWARE_UNKNOWN, AWARE_YES, AWARE_NO } Awareness;

typedef struct {
    Awareness is;
    const char *why;
    const char *setting; /* one that it needs before it takes device pointers, or NULL */
} Answer;

#define OPEN_MPI_SWITCH "OMPI_MCA_opal_cuda_support=true"

/* Support that is built in can still be off until a variable turns it on. */
static const struct {
    const char *family, *setting;
} switches[] = {
    {"Open MPI", OPEN_MPI_SWITCH},       {"Open MPI", "OMPI_MCA_pml=ucx"},
    {"MPICH", "MPIR_CVAR_ENABLE_GPU=1"}, {"Cray MPICH", "MPICH_GPU_SUPPORT_ENABLED=1"},
    {"MVAPICH", "MV2_USE_CUDA=1"},       {"Intel MPI", "I_MPI_OFFLOAD=1"},
};

static Attempt link_with_both(const Toolchain *tools, const char *unit, const char *output)
{
    Arena *arena = tools->arena;
    Strings libs = strings_from(arena, tools->cuda.libs.at, tools->cuda.libs.len);
    strings_append(arena, &libs, &tools->driver_libs);
    return mpi_build(tools, (ProbeBuild){unit, output, .uses_cuda = true, .after = libs});
}

static bool says(const char *fact, const char *answer)
{
    return str_compare(fact, answer) == 0;
}

/* A package can build CUDA in and turn it off in its settings, as conda-forge's does. */
static const char *setting_that_is_off(const Toolchain *tools)
{
    Arena *arena = tools->arena;
    if (tools->request->host || !str_starts(tools->mpi.name, "Open MPI"))
        return NULL;
    const char *info = path_join(arena, path_dir(arena, tools->mpi.wrapper.wrapper), "ompi_info");
    const Attempt run = probe_command(
        tools, strings_of(arena, info, "--parsable", "--param", "opal", "all", "--level", "9"),
        (Strings){0});
    return strstr(run.output, ":opal_built_with_cuda_support:value:true") &&
                   strstr(run.output, ":opal_cuda_support:value:false")
               ? OPEN_MPI_SWITCH
               : NULL;
}

static Answer ask_mpi(const Toolchain *tools)
{
    if (says(tools->mpi.declared, "yes"))
        return (Answer){AWARE_YES, "its headers say that it was built with CUDA",
                        setting_that_is_off(tools)};
    if (says(tools->mpi.declared, "no"))
        return (Answer){AWARE_NO, .why = "its headers say that it was built without CUDA"};
    if (tools->request->host)
        return (Answer){.why = "its headers do not say, and a cross build runs nothing"};
    const Attempt run = probe_run(tools, "mpi", (Strings){0});
    const char *built = attempt_fact(tools, &run, "built");
    if (says(attempt_fact(tools, &run, "queried"), "yes"))
        return (Answer){AWARE_YES, .why = "it says so when asked"};
    if (says(built, "yes"))
        return (Answer){AWARE_YES, .why = "it was configured with CUDA, and loads it"};
    if (says(built, "no"))
        return (Answer){AWARE_NO, .why = "it loads no CUDA library, so it was built without CUDA"};
    return (Answer){.why = built || run.has_passed
                               ? "it does not say, and only a transfer on a GPU can tell"
                               : run.diagnostic};
}

static Attempt transfer(const Toolchain *tools, const char *setting)
{
    /* Open MPI 4 would start a daemon for this one process, and look for ssh. */
    Strings environment = strings_of(tools->arena, "OMPI_MCA_ess_singleton_isolated=1");
    if (setting)
        vec_push(tools->arena, &environment, setting);
    return probe_run(tools, "transfer", environment);
}

static const char *setting_that_works(const Toolchain *tools)
{
    array_each (entry, switches) {
        if (!str_starts(tools->mpi.name, entry->family))
            continue;
        const Attempt run = transfer(tools, entry->setting);
        if (says(attempt_fact(tools, &run, "arrived"), "yes"))
            return entry->setting;
    }
    return NULL;
}

static Answer try_on_gpu(const Toolchain *tools, Report *report)
{
    const Attempt link = link_with_both(tools, "transfer.c", "transfer");
    const Attempt run = link.has_passed ? transfer(tools, NULL) : link;
    const char *arrived = attempt_fact(tools, &run, "arrived");
    if (says(arrived, "yes"))
        return (Answer){AWARE_YES, .why = "a device buffer went through it"};
    if (!attempt_fact(tools, &run, "started")) {
        report_unchecked(report, "a device buffer through MPI", run.diagnostic);
        return ask_mpi(tools);
    }
    return (Answer){AWARE_NO,
                    arrived             ? "a device buffer that went through it came out wrong"
                    : run.was_cut_short ? "given a device buffer, it hung"
                                        : "given a device buffer, it crashed",
                    setting_that_works(tools)};
}

static const char *advice(const Toolchain *tools, const Answer *answer)
{
    Arena *arena = tools->arena;
    if (answer->setting)
        return str_format(arena, "turn it on, which was tried: export %s", answer->setting);
    return str_format(arena,
                      "build MPI with ./configure --with-cuda=%s, or name one that was "
                      "built so: --with-mpi=WRAPPER",
                      tools->toolkit ? shell_quote(arena, tools->toolkit->root) : "DIR");
}

static void report_aware(const Toolchain *tools, Report *report, const Answer *answer)
{
    Arena *arena = tools->arena;
    add_fact(report, "MPI+CUDA", "CUDA-aware: %s", answer->why);
    if (answer->setting)
        add_finding(report, SEVERITY_NOTE, CAUSE_MPI_NOT_CUDA_AWARE, STAGE_NONE,
                    str_format(arena, "%s has CUDA built in, but turned off", tools->mpi.name),
                    "with these settings, a device pointer would crash it",
                    str_format(arena, "where jobs run: export %s", answer->setting));
}

static void report_answer(const Toolchain *tools, Report *report, const Answer *answer)
{
    Arena *arena = tools->arena;
    const bool is_required = tools->request->required.cuda_aware_mpi;
    const char *name = tools->mpi.name;
    if (answer->is == AWARE_YES)
        report_aware(tools, report, answer);
    else if (answer->is == AWARE_NO)
        add_finding(report, is_required ? SEVERITY_ERROR : SEVERITY_NOTE, CAUSE_MPI_NOT_CUDA_AWARE,
                    STAGE_CALL,
                    str_format(arena, "%s cannot take device pointers%s", name,
                               answer->setting ? " as it is set up" : ""),
                    answer->why, is_required || answer->setting ? advice(tools, answer) : NULL);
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
    const Attempt link = link_with_both(tools, "mpi_cuda.c", "mpi-cuda");
    if (link.has_passed)
        report->coverage = "MPI with CUDA";
    else
        attempt_report(tools, report, &link, severity_if(tools->request->required.mpi),
                       "MPI with CUDA", "MPI and CUDA do not link into one program");
    return link.has_passed;
}

void check_mpi_with_cuda(Toolchain *tools, Report *report)
{
    if (!tools->mpi.name || !(tools->runtime_links || tools->request->required.cuda_aware_mpi))
        return;
    const bool can_transfer =
        tools->runtime_links && links_with_cuda(tools, report) && tools->gpu_sm;
    const Answer answer = can_transfer ? try_on_gpu(tools, report) : ask_mpi(tools);
    report_answer(tools, report, &answer);
}
