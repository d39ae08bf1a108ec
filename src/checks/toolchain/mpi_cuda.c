/*
 * MPI and CUDA in one program, and whether that MPI takes device pointers. With a GPU, a real
 * transfer decides, since an MPI's own word can be wrong both ways. Without one, its word must do.
 */
#include "base/path.h"
#include "base/shell.h"
#include "checks/toolchain/unit.h"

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

static Trial link_with_both(const Rig *rig, const char *unit, const char *output)
{
    Arena *arena = rig->arena;
    Strings libs = strings_from(arena, rig->cuda.libs.at, rig->cuda.libs.len);
    strings_append(arena, &libs, &rig->driver_libs);
    return mpi_build(rig, (Build){unit, output, .uses_cuda = true, .after = libs});
}

static bool says(const char *fact, const char *answer)
{
    return str_compare(fact, answer) == 0;
}

/* A package can build CUDA in and turn it off in its settings, as conda-forge's does. */
static const char *setting_that_is_off(const Rig *rig)
{
    Arena *arena = rig->arena;
    if (rig->request->host || !str_starts(rig->mpi.name, "Open MPI"))
        return NULL;
    const char *info = path_join(arena, path_dir(arena, rig->mpi.wrapper.wrapper), "ompi_info");
    const Trial run = trial_command(
        rig, strings_of(arena, info, "--parsable", "--param", "opal", "all", "--level", "9"),
        (Strings){0});
    return strstr(run.output, ":opal_built_with_cuda_support:value:true") &&
                   strstr(run.output, ":opal_cuda_support:value:false")
               ? OPEN_MPI_SWITCH
               : NULL;
}

static Answer ask_mpi(const Rig *rig)
{
    if (says(rig->mpi.declared, "yes"))
        return (Answer){AWARE_YES, "its headers say that it was built with CUDA",
                        setting_that_is_off(rig)};
    if (says(rig->mpi.declared, "no"))
        return (Answer){AWARE_NO, .why = "its headers say that it was built without CUDA"};
    if (rig->request->host)
        return (Answer){.why = "its headers do not say, and a cross build runs nothing"};
    const Trial run = trial_run(rig, "mpi", (Strings){0});
    const char *built = trial_fact(rig, &run, "built");
    if (says(trial_fact(rig, &run, "queried"), "yes"))
        return (Answer){AWARE_YES, .why = "it says so when asked"};
    if (says(built, "yes"))
        return (Answer){AWARE_YES, .why = "it was configured with CUDA, and loads it"};
    if (says(built, "no"))
        return (Answer){AWARE_NO, .why = "it loads no CUDA library, so it was built without CUDA"};
    return (Answer){.why = built || run.has_passed
                               ? "it does not say, and only a transfer on a GPU can tell"
                               : run.diagnostic};
}

static Trial transfer(const Rig *rig, const char *setting)
{
    /* Open MPI 4 would start a daemon for this one process, and look for ssh. */
    Strings environment = strings_of(rig->arena, "OMPI_MCA_ess_singleton_isolated=1");
    if (setting)
        vec_push(rig->arena, &environment, setting);
    return trial_run(rig, "transfer", environment);
}

static const char *setting_that_works(const Rig *rig)
{
    array_each (entry, switches) {
        if (!str_starts(rig->mpi.name, entry->family))
            continue;
        const Trial run = transfer(rig, entry->setting);
        if (says(trial_fact(rig, &run, "arrived"), "yes"))
            return entry->setting;
    }
    return NULL;
}

static Answer try_on_gpu(const Rig *rig, Report *report)
{
    const Trial link = link_with_both(rig, "transfer.c", "transfer");
    const Trial run = link.has_passed ? transfer(rig, NULL) : link;
    const char *arrived = trial_fact(rig, &run, "arrived");
    if (says(arrived, "yes"))
        return (Answer){AWARE_YES, .why = "a device buffer went through it"};
    if (!trial_fact(rig, &run, "started")) {
        report_unchecked(report, "a device buffer through MPI", run.diagnostic);
        return ask_mpi(rig);
    }
    return (Answer){AWARE_NO,
                    arrived             ? "a device buffer that went through it came out wrong"
                    : run.was_cut_short ? "given a device buffer, it hung"
                                        : "given a device buffer, it crashed",
                    setting_that_works(rig)};
}

static const char *advice(const Rig *rig, const Answer *answer)
{
    Arena *arena = rig->arena;
    if (answer->setting)
        return str_format(arena, "turn it on, which was tried: export %s", answer->setting);
    return str_format(arena,
                      "build MPI with ./configure --with-cuda=%s, or name one that was "
                      "built so: --with-mpi=WRAPPER",
                      rig->toolkit ? shell_quote(arena, rig->toolkit->root) : "DIR");
}

static void report_aware(const Rig *rig, Report *report, const Answer *answer)
{
    Arena *arena = rig->arena;
    add_fact(report, "MPI+CUDA", "CUDA-aware: %s", answer->why);
    if (answer->setting)
        add_finding(report, SEVERITY_NOTE, CAUSE_MPI_NOT_CUDA_AWARE, STAGE_NONE,
                    str_format(arena, "%s has CUDA built in, but turned off", rig->mpi.name),
                    "with these settings, a device pointer would crash it",
                    str_format(arena, "where jobs run: export %s", answer->setting));
}

static void report_answer(const Rig *rig, Report *report, const Answer *answer)
{
    Arena *arena = rig->arena;
    const bool is_required = rig->request->required.cuda_aware_mpi;
    const char *name = rig->mpi.name;
    if (answer->is == AWARE_YES)
        report_aware(rig, report, answer);
    else if (answer->is == AWARE_NO)
        add_finding(report, is_required ? SEVERITY_ERROR : SEVERITY_NOTE, CAUSE_MPI_NOT_CUDA_AWARE,
                    STAGE_CALL,
                    str_format(arena, "%s cannot take device pointers%s", name,
                               answer->setting ? " as it is set up" : ""),
                    answer->why, is_required || answer->setting ? advice(rig, answer) : NULL);
    else if (is_required)
        report_unchecked(report, "whether MPI is CUDA-aware", answer->why);
    else
        add_finding(report, SEVERITY_NOTE, CAUSE_MPI_NOT_CUDA_AWARE, STAGE_NONE,
                    str_format(arena, "whether %s takes device pointers is not known", name),
                    answer->why, NULL);
}

static void check_one_runtime(const Rig *rig, Report *report, const Binary *binary)
{
    Arena *arena = rig->arena;
    if (!binary || !rig->toolkit->release)
        return;
    vec_each (needed, &binary->needed) {
        const char *major = str_after(*needed, "libcudart.so.");
        if (major && strtoul(major, NULL, 10) != rig->toolkit->release / 1000)
            add_finding(
                report, SEVERITY_WARNING, CAUSE_MIXED_RUNTIME, STAGE_LOAD,
                "MPI programs would load two CUDA runtimes",
                str_format(arena, "%s needs %s, and this toolkit is CUDA %s", binary->path, *needed,
                           release_name(arena, rig->toolkit->release)),
                str_format(arena, "use a toolkit of CUDA %s, or rebuild MPI with this one", major));
    }
}

static bool links_with_cuda(Rig *rig, Report *report)
{
    check_one_runtime(rig, report, rig->mpi.library);
    const Trial link = link_with_both(rig, "mpi_cuda.c", "mpi-cuda");
    if (link.has_passed)
        report->coverage = "MPI with CUDA";
    else
        trial_report(rig, report, &link, severity_if(rig->request->required.mpi), "MPI with CUDA",
                     "MPI and CUDA do not link into one program");
    return link.has_passed;
}

void check_mpi_with_cuda(Rig *rig, Report *report)
{
    if (!rig->mpi.name || !(rig->runtime_links || rig->request->required.cuda_aware_mpi))
        return;
    const bool can_transfer = rig->runtime_links && links_with_cuda(rig, report) && rig->gpu_sm;
    const Answer answer = can_transfer ? try_on_gpu(rig, report) : ask_mpi(rig);
    report_answer(rig, report, &answer);
}
