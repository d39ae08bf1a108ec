/*
 * MPI and CUDA in one program, and whether that MPI takes device pointers. With a GPU, a real
 * transfer decides, since an MPI's own word can be wrong both ways. Without one, its word must do.
 */
#include "base/shell.h"
#include "checks/toolchain/obstacles.h"
#include "checks/toolchain/probe.h"

#include <stdlib.h>

typedef struct {
    enum { AWARE_UNKNOWN, AWARE_YES, AWARE_NO } is;
    const char *why;
    const char *fix; /* if only its setup is in the way; else NULL */
} Answer;

/* Support that is built in can still be off until a variable turns it on. */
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

static Answer ask_mpi(const Toolchain *tools)
{
    if (says(tools->mpi.declared, "yes"))
        return (Answer){AWARE_YES, .why = "its headers say that it was built with CUDA"};
    if (says(tools->mpi.declared, "no"))
        return (Answer){AWARE_NO, .why = "its headers say that it was built without CUDA"};
    if (tools->request->host)
        return (Answer){.why = "its headers do not say, and a cross build runs nothing"};
    const Attempt run = probe_run(tools, "mpi", tools->mpi.environment);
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
    strings_append(tools->arena, &environment, &tools->mpi.environment);
    if (setting)
        vec_push(tools->arena, &environment, setting);
    return probe_run(tools, "transfer", environment);
}

static bool arrives_with(const Toolchain *tools, const char *setting)
{
    const Attempt run = transfer(tools, setting);
    return says(attempt_fact(tools, &run, "arrived"), "yes");
}

static const char *setting_that_works(const Toolchain *tools, const Obstacle *obstacle)
{
    if (obstacle->setting && arrives_with(tools, obstacle->setting))
        return obstacle->setting;
    array_each (entry, switches)
        if (str_starts(tools->mpi.name, entry->family) &&
            str_compare(entry->setting, obstacle->setting) != 0 &&
            arrives_with(tools, entry->setting))
            return entry->setting;
    return NULL;
}

/* False if the transfer could not be tried, so that ANSWER stays the MPI's own word. */
static bool try_on_gpu(const Toolchain *tools, Report *report, const Obstacle *obstacle,
                       Answer *answer)
{
    Arena *arena = tools->arena;
    const Attempt link = link_with_both(tools, "transfer.c", "transfer");
    const Attempt run = link.has_passed ? transfer(tools, NULL) : link;
    const char *arrived = attempt_fact(tools, &run, "arrived");
    if (!attempt_fact(tools, &run, "started")) {
        report_unchecked(report, "a device buffer through MPI", run.diagnostic);
        return false;
    }
    if (says(arrived, "yes")) {
        *answer = (Answer){AWARE_YES, .why = "a device buffer went through it"};
        return true;
    }
    const char *setting = setting_that_works(tools, obstacle);
    const char *result = arrived             ? "a device buffer that went through it came out wrong"
                         : run.was_cut_short ? "given a device buffer, it hung"
                                             : "given a device buffer, it crashed";
    *answer = (Answer){
        AWARE_NO,
        answer->is == AWARE_NO ? str_format(arena, "%s: %s", result, answer->why) : result,
        setting ? str_format(arena, "turn it on, which was tried: export %s", setting) : NULL};
    return true;
}

/* A real transfer outranks what the settings and the layers suggest, but they say why it failed. */
static void weigh_obstacle(Arena *arena, const Obstacle *obstacle, bool has_transferred,
                           Answer *answer)
{
    if (!obstacle->why || (has_transferred ? answer->is != AWARE_NO : !obstacle->is_certain))
        return;
    answer->is = AWARE_NO;
    answer->why =
        has_transferred ? str_format(arena, "%s: %s", answer->why, obstacle->why) : obstacle->why;
    answer->fix = answer->fix ? answer->fix : obstacle->fix;
}

static const char *how_to_get_one(const Toolchain *tools)
{
    return str_format(tools->arena,
                      "build MPI with ./configure --with-cuda=%s, or name one that was "
                      "built so: --with-mpi=WRAPPER",
                      tools->toolkit ? shell_quote(tools->arena, tools->toolkit->root) : "DIR");
}

static void report_aware(const Toolchain *tools, Report *report, const Answer *answer,
                         const Obstacle *obstacle)
{
    const char *release = tools->stack.mpi.cuda_release;
    add_fact(report, "MPI+CUDA", "CUDA-aware%s%s: %s", release ? ", for CUDA " : "",
             release ? release : "", answer->why);
    if (obstacle->why && !obstacle->setting)
        add_finding(report, SEVERITY_WARNING, CAUSE_MPI_NOT_CUDA_AWARE, STAGE_CALL,
                    str_format(tools->arena, "between nodes, %s may not take device pointers",
                               tools->mpi.name),
                    obstacle->why, obstacle->fix);
}

static void report_answer(const Toolchain *tools, Report *report, const Answer *answer,
                          const Obstacle *obstacle)
{
    Arena *arena = tools->arena;
    const bool is_required = tools->request->required.cuda_aware_mpi;
    const char *name = tools->mpi.name;
    json_object_set_new(report->extra, "cuda_aware_mpi",
                        answer->is == AWARE_UNKNOWN ? json_null()
                                                    : json_boolean(answer->is == AWARE_YES));
    if (answer->is == AWARE_YES)
        report_aware(tools, report, answer, obstacle);
    else if (answer->is == AWARE_NO)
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
    Answer answer = ask_mpi(tools);
    Obstacle obstacle = answer.is == AWARE_NO ? (Obstacle){0} : find_obstacle(tools);
    if ((answer.is == AWARE_NO || obstacle.why) && is_carried_by_ucx(tools)) {
        add_finding(report, SEVERITY_WARNING, CAUSE_MPI_NOT_CUDA_AWARE, STAGE_CALL,
                    "only UCX takes device pointers, so a reduction on a device buffer may crash",
                    obstacle.why ? obstacle.why : answer.why,
                    obstacle.fix ? obstacle.fix : how_to_get_one(tools));
        answer = (Answer){AWARE_YES, .why = "it gives its messages to UCX, which has CUDA support"};
        obstacle = (Obstacle){0};
    }
    const bool has_transferred = can_transfer && try_on_gpu(tools, report, &obstacle, &answer);
    weigh_obstacle(tools->arena, &obstacle, has_transferred, &answer);
    report_answer(tools, report, &answer, &obstacle);
}
