/*
 * Checks that the driver suits the runtime, and that a GPU is usable. A test program asks the
 * runtime, as any CUDA program would.
 */
#include "checks/toolchain/probe.h"

/* Values of cudaError_t. */
enum { STUB_LIBRARY = 34, INSUFFICIENT_DRIVER = 35, NO_DEVICE = 100 };

static void report_old_driver(const Toolchain *tools, Report *report, unsigned driver)
{
    Arena *arena = tools->arena;
    const unsigned runtime = tools->toolkit->release;
    add_finding(
        report, severity_if(tools->request->required.gpu), CAUSE_VERSION_MISMATCH, STAGE_CALL,
        "the driver is too old for this toolkit",
        str_format(
            arena,
            "it runs programs of CUDA %u and older, and these programs are built with CUDA %s",
            driver / 1000, release_name(arena, runtime)),
        str_format(arena, "update the driver, or build with a toolkit of CUDA %u", driver / 1000));
}

static void report_no_gpu(Report *report, bool is_required, unsigned status, const char *why)
{
    const char *fix = status == NO_DEVICE ? "run this on a GPU node, and check CUDA_VISIBLE_DEVICES"
                                          : "run this on a GPU node, or install its driver";
    Finding *finding = add_not_installed(
        report, is_required, "no GPU can be used here, so nothing ran on one", why, fix);
    finding->fails_at = STAGE_CALL;
}

static void report_unusable(const Toolchain *tools, Report *report, const ProbeResult *run)
{
    const bool is_required = tools->request->required.gpu;
    const unsigned status = probe_number(tools, run, "status"),
                   driver = probe_number(tools, run, "driver");
    const char *reason = probe_value(tools, run, "error");
    if (status == STUB_LIBRARY)
        add_finding(report, severity_if(is_required), CAUSE_STUB_RUNPATH, STAGE_CALL,
                    "programs load the link-time stub in place of the driver",
                    "the loader finds a libcuda.so.1 that is the stub, and every call fails",
                    "take the stubs directory out of LD_LIBRARY_PATH and /etc/ld.so.conf");
    else if (status == INSUFFICIENT_DRIVER && driver)
        report_old_driver(tools, report, driver);
    else if (!reason && is_required)
        report_unchecked(report, "the GPU", run->diagnostic);
    else
        report_no_gpu(report, is_required, status,
                      !reason                         ? run->diagnostic
                      : status == INSUFFICIENT_DRIVER ? "there is no NVIDIA driver"
                                                      : reason);
}

static void describe(const Toolchain *tools, Report *report, const ProbeResult *run)
{
    Arena *arena = tools->arena;
    const unsigned driver = probe_number(tools, run, "driver"), runtime = tools->toolkit->release;
    if (driver && probe_number(tools, run, "status") != STUB_LIBRARY)
        add_fact(report, "driver", "for CUDA %s, against a runtime of %s%s",
                 release_name(arena, driver), release_name(arena, runtime),
                 run->has_passed && driver < runtime
                     ? "; it runs this toolkit's machine code, but not its PTX"
                     : "");
    if (tools->gpu_sm)
        add_fact(report, "GPU", "%u x %s (sm_%u)", probe_number(tools, run, "count"),
                 probe_value(tools, run, "name"), tools->gpu_sm);
}

void check_gpu(Toolchain *tools, Report *report)
{
    if (!tools->runtime_links || tools->request->host)
        return;
    const ProbeResult link = probe_build(
        tools, &(ProbeBuild){"device.c", "device", .uses_cuda = true, .after = tools->cuda.libs});
    if (!link.has_passed) {
        probe_report_failure(tools, report, &link, SEVERITY_ERROR, "the GPU",
                             "a program that queries the GPU does not link");
        return;
    }
    const ProbeResult run = probe_run(tools, "device", (Strings){0});
    if (run.was_cut_short) {
        report_unchecked(report, "the GPU", run.diagnostic);
        return;
    }
    tools->gpu_sm = probe_number(tools, &run, "sm");
    describe(tools, report, &run);
    if (!run.has_passed)
        report_unusable(tools, report, &run);
}
