/*
 * Checks the settings of Open MPI and MPICH, and the UCX below them, for anything that disables
 * CUDA support.
 */
#include "checks/toolchain/blockers.h"

#include "base/file.h"
#include "base/path.h"
#include "checks/toolchain/open_mpi.h"
#include "checks/toolchain/probe.h"
#include "project/options.h"

#include <stdlib.h>

static Blocker by_setting(Arena *arena, const char *why, const char *setting)
{
    return (Blocker){why, str_format(arena, "where jobs run: export %s", setting), setting, true};
}

/*
 * Returns what turns opal_cuda_support off, or NULL. If no setting is found, ompi_info is asked,
 * since it also sees other settings files and a default that was changed at build time.
 */
static const char *why_switched_off(const Toolchain *tools)
{
    Arena *arena = tools->arena;
    const McaSetting own = mca_setting(tools, "opal_cuda_support");
    if (own.value)
        return setting_is_off(own.value) ? own.origin : NULL;
    const char *info = path_join(arena, path_dir(arena, tools->mpi.wrapper.wrapper), "ompi_info");
    const ProbeResult run = probe_command(
        tools, strings_of(arena, info, "--parsable", "--param", "opal", "all", "--level", "9"),
        tools->mpi.environment);
    return strstr(run.output, ":opal_built_with_cuda_support:value:true") &&
                   strstr(run.output, ":opal_cuda_support:value:false")
               ? "its setting opal_cuda_support"
               : NULL;
}

/*
 * Returns a blocker if the loaded UCX cannot take device pointers. CHOICE says why the MPI uses
 * UCX. WORKAROUND is a setting that avoids UCX, or NULL.
 */
static Blocker in_ucx(const Toolchain *tools, const char *choice, bool is_certain,
                      const char *workaround)
{
    Arena *arena = tools->arena;
    const Layer *ucx = &tools->stack.layers[LAYER_UCX];
    if (!layer_is_loaded(ucx) || !ucx->why_no_cuda)
        return (Blocker){0};
    const char *fix = str_starts(ucx->why_no_cuda, "UCX_TLS") ? "add cuda to UCX_TLS, or unset it"
                      : ucx->has_cuda ? "put the directory of that library on LD_LIBRARY_PATH"
                                      : "load a UCX that was configured with --with-cuda";
    return (Blocker){
        str_format(arena, "%s, and UCX%s%s in %s cannot take device pointers: %s", choice,
                   ucx->release ? " " : "", ucx->release ? ucx->release : "",
                   path_dir(arena, ucx->path), ucx->why_no_cuda),
        workaround ? str_format(arena, "%s; or turn UCX off: export %s", fix, workaround) : fix,
        .is_certain = is_certain};
}

/* By default, Open MPI sends its messages through UCX only on Mellanox adapters. */
static Blocker in_ucx_of_open_mpi(const Toolchain *tools)
{
    Arena *arena = tools->arena;
    const McaSetting pml = mca_setting(tools, "pml");
    if (!selection_allows(arena, pml.value, "ucx"))
        return (Blocker){0};
    const bool is_forced = !selection_allows(arena, pml.value, "ob1");
    const bool has_adapter = file_glob(arena, "/sys/class/infiniband/mlx*").len;
    return in_ucx(tools,
                  is_forced     ? str_format(arena, "%s sends its messages through UCX", pml.origin)
                  : has_adapter ? "on this machine's InfiniBand it sends its messages through UCX"
                                : "on InfiniBand it sends its messages through UCX",
                  is_forced || has_adapter, "OMPI_MCA_pml=ob1");
}

static Blocker in_open_mpi(const Toolchain *tools)
{
    Arena *arena = tools->arena;
    const char *switched_off = why_switched_off(tools);
    const McaSetting accelerator = mca_setting(tools, "accelerator");
    if (switched_off)
        return by_setting(
            arena, str_format(arena, "it has CUDA built in, but %s turns that off", switched_off),
            "OMPI_MCA_opal_cuda_support=true");
    if (tools->stack.mpi.has_cuda && !selection_allows(arena, accelerator.value, "cuda"))
        return by_setting(arena,
                          str_format(arena, "%s leaves out its CUDA component", accelerator.origin),
                          "OMPI_MCA_accelerator=cuda,null");
    if (tools->stack.mpi.why_no_cuda)
        return (Blocker){tools->stack.mpi.why_no_cuda,
                         "put the directory of that library on LD_LIBRARY_PATH",
                         .is_certain = true};
    return in_ucx_of_open_mpi(tools);
}

static Blocker in_mpich(const Toolchain *tools)
{
    Arena *arena = tools->arena;
    const char *setting = getenv("MPIR_CVAR_ENABLE_GPU"), *netmod = getenv("MPIR_CVAR_CH4_NETMOD");
    if (setting && setting_is_off(setting))
        return by_setting(
            arena, str_format(arena, "MPIR_CVAR_ENABLE_GPU=%s turns its GPU support off", setting),
            "MPIR_CVAR_ENABLE_GPU=1");
    const bool has_choice = layer_is_loaded(&tools->stack.layers[LAYER_LIBFABRIC]);
    if (has_choice && str_compare(netmod, "ofi") == 0)
        return (Blocker){0};
    return in_ucx(tools, "it sends its messages through UCX", !has_choice || netmod,
                  has_choice ? "MPIR_CVAR_CH4_NETMOD=ofi" : NULL);
}

Blocker find_blocker(const Toolchain *tools)
{
    if (tools->request->host)
        return (Blocker){0};
    return str_starts(tools->mpi.name, "Open MPI") ? in_open_mpi(tools)
           : str_starts(tools->mpi.name, "MPICH")  ? in_mpich(tools)
                                                   : (Blocker){0};
}

bool is_carried_by_ucx(const Toolchain *tools)
{
    const Layer *ucx = &tools->stack.layers[LAYER_UCX];
    return str_starts(tools->mpi.name, "Open MPI") && layer_is_loaded(ucx) && !ucx->why_no_cuda &&
           str_compare(mca_setting(tools, "pml").value, "ucx") == 0;
}
