/* Checks the toolkit from C: the shared runtime, the static runtime, and the driver API. */
#include "base/path.h"
#include "base/shell.h"
#include "checks/toolchain/probe.h"

#include <stdlib.h>

/* Reads libcudart. The static one is large, so it is read only if there is no shared one. */
static const Binary *read_runtime(const Toolchain *tools)
{
    Error unreadable; /* the link will report it */
    const Toolkit *toolkit = tools->toolkit;
    const Binary *runtime = binary_read(
        tools->arena, toolkit->shared_runtime ? toolkit->shared_runtime : toolkit->static_runtime,
        &unreadable);
    return runtime && runtime->members.len ? &runtime->members.at[0] : runtime;
}

/*
 * Checks the runtime's architecture. This comes before any link, since ld would skip a wrong
 * libcudart and use another toolkit's.
 */
static bool suits_compiler(const Toolchain *tools, Report *report, const Binary *runtime)
{
    Arena *arena = tools->arena;
    if (!tools->machine.format || !runtime->machine.format ||
        machine_equal(tools->machine, runtime->machine))
        return true;
    const char *wanted = machine_name(arena, tools->machine),
               *found = machine_name(arena, runtime->machine);
    add_finding(report, SEVERITY_ERROR, CAUSE_WRONG_ARCHITECTURE, STAGE_BUILD,
                str_format(arena, "the toolkit has no CUDA runtime for %s", wanted),
                str_format(arena, "only the libcudart for %s is there, in %s", found,
                           tools->toolkit->library_dirs.at[0]),
                str_format(arena,
                           "install the toolkit's libraries for %s under %s, or name a copy of the "
                           "target's toolkit: --with-cuda=DIR",
                           wanted,
                           shell_quote(arena, path_join(arena, tools->toolkit->root, "targets"))));
    return false;
}

static void report_two_releases(const Toolchain *tools, Report *report, const char *of_runtime)
{
    Arena *arena = tools->arena;
    const Toolkit *toolkit = tools->toolkit;
    add_finding(report, SEVERITY_ERROR, CAUSE_VERSION_MISMATCH, STAGE_BUILD,
                "CUDA's headers and its runtime are from different releases",
                str_format(arena, "%s has CUDA %s, and %s has CUDA %s", toolkit->include_dirs.at[0],
                           release_name(arena, toolkit->release), toolkit->library_dirs.at[0],
                           of_runtime),
                "install both from one release, or name a complete toolkit: --with-cuda=DIR");
}

static bool soname_suits_headers(const Toolchain *tools, Report *report, const Binary *runtime)
{
    const char *version = runtime->soname ? str_after(runtime->soname, "libcudart.so.") : NULL;
    if (!version || !tools->toolkit->release ||
        strtoul(version, NULL, 10) == tools->toolkit->release / 1000)
        return true;
    report_two_releases(tools, report, version);
    return false;
}

/*
 * Checks for the crt directory, which the runtime's wheel lacks. The compiler would otherwise use
 * another toolkit's, if it finds one.
 */
static bool has_all_headers(const Toolchain *tools, Report *report)
{
    Arena *arena = tools->arena;
    const Toolkit *toolkit = tools->toolkit;
    if (!path_is_file(path_join(arena, toolkit->include_dirs.at[0], "host_defines.h")) ||
        toolkit->release < 10000)
        return true;
    vec_each (dir, &toolkit->include_dirs)
        if (path_is_dir(path_join(arena, *dir, "crt")))
            return true;
    add_not_installed(report, true, "CUDA's headers are incomplete",
                      str_format(arena, "they need a crt/ directory, which %s lacks",
                                 toolkit->include_dirs.at[0]),
                      toolkit->release < 13000
                          ? "install it: with pip, nvidia-cuda-nvcc-cu12; with conda, cuda-crt"
                          : "install it: with pip, nvidia-cuda-crt; with conda, cuda-crt");
    return false;
}

/*
 * Returns the version of the runtime that a program loads. Returns 0 for older runtimes, which
 * report it only if there is a driver.
 */
static unsigned loaded_release(const Toolchain *tools, Strings environment)
{
    const ProbeResult run = probe_run(tools, "runtime", environment);
    return probe_number(tools, &run, "runtime");
}

/*
 * Checks the version of the runtime that a program loads. LD_LIBRARY_PATH overrides the run path,
 * so a second run tells whether the environment or the toolkit causes a mismatch.
 */
static bool loads_same_release(const Toolchain *tools, Report *report)
{
    Arena *arena = tools->arena;
    const unsigned wanted = tools->toolkit->release;
    const unsigned loaded = loaded_release(tools, (Strings){0});
    if (!loaded || !wanted || loaded == wanted)
        return true;
    const char *dir = tools->toolkit->library_dirs.at[0];
    const unsigned own =
        loaded_release(tools, strings_of(arena, str_format(arena, "LD_LIBRARY_PATH=%s", dir)));
    if (own && own != wanted) {
        report_two_releases(tools, report, release_name(arena, own));
        return false;
    }
    add_finding(report, SEVERITY_WARNING, CAUSE_VERSION_MISMATCH, STAGE_LOAD,
                "programs load another toolkit's runtime",
                str_format(arena, "they are built for CUDA %s, and LD_LIBRARY_PATH gives them %s",
                           release_name(arena, wanted), release_name(arena, loaded)),
                str_format(arena, "export LD_LIBRARY_PATH=%s:\"$LD_LIBRARY_PATH\"",
                           shell_quote(arena, dir)));
    return true;
}

void check_runtime(Toolchain *tools, Report *report)
{
    if (!tools->toolkit)
        return;
    const Binary *runtime = read_runtime(tools);
    if ((runtime && !(suits_compiler(tools, report, runtime) &&
                      soname_suits_headers(tools, report, runtime))) ||
        !has_all_headers(tools, report))
        return;
    const ProbeResult link = probe_build(
        tools, &(ProbeBuild){"runtime.c", "runtime", .uses_cuda = true, .after = tools->cuda.libs});
    if (!link.has_passed) {
        probe_report_failure(tools, report, &link, SEVERITY_ERROR, "the CUDA runtime",
                             "C does not link against the CUDA runtime");
        return;
    }
    tools->runtime_links = tools->request->host || loads_same_release(tools, report);
    if (tools->runtime_links)
        report->coverage =
            tools->toolkit->shared_runtime ? "the shared runtime" : "the static runtime";
}

void check_static_runtime(Toolchain *tools, Report *report)
{
    if (!tools->runtime_links || !tools->toolkit->static_runtime || !tools->toolkit->shared_runtime)
        return;
    const ProbeResult link =
        probe_build(tools, &(ProbeBuild){"static.c", "runtime-static", .uses_cuda = true,
                                         .after = static_runtime_libs(tools->arena)});
    if (link.has_passed)
        report->coverage = "the static runtime";
    else
        probe_report_failure(tools, report, &link, SEVERITY_WARNING, "the static CUDA runtime",
                             "C does not link against the static CUDA runtime");
}

static ProbeResult link_driver(Toolchain *tools, Report *report, Strings libs)
{
    const ProbeResult link =
        probe_build(tools, &(ProbeBuild){"driver.c", "driver", .uses_cuda = true, .after = libs});
    if (link.has_passed) {
        tools->driver_libs = libs;
        report->coverage = "the driver API";
    }
    return link;
}

void check_driver_api(Toolchain *tools, Report *report)
{
    Arena *arena = tools->arena;
    if (!tools->runtime_links)
        return;
    const char *stubs = tools->toolkit->stub_dir;
    if (stubs) {
        const ProbeResult link = link_driver(
            tools, report, strings_of(arena, str_format(arena, "-L%s", stubs), "-lcuda"));
        if (!link.has_passed)
            probe_report_failure(tools, report, &link, SEVERITY_ERROR, "the driver API",
                                 "C does not link against the driver's stub");
    } else if (!link_driver(tools, report, strings_of(arena, "-lcuda")).has_passed &&
               !link_driver(tools, report, strings_of(arena, "-l:libcuda.so.1")).has_passed) {
        add_not_installed(report, false, "the driver API cannot be linked here",
                          "this toolkit has no stubs/libcuda.so, and the linker finds no driver",
                          NULL);
    }
}
