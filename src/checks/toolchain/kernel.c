/*
 * Checks nvcc with the chosen host compiler and architectures. Compiling a .cu file takes about a
 * second, so one compile serves three checks: the kernel, the device link with a second translation
 * unit, and the call from C.
 */
#include "base/path.h"
#include "base/shell.h"
#include "binary/fatbin.h"
#include "checks/toolchain/probe.h"
#include "system/host_compilers.h"
#include "system/nvcc.h"

#include <stdlib.h>

enum { MAX_HOST_COMPILERS = 12 };

typedef struct {
    Toolchain *tools;
    Report *report;
    const char *path;
    const char *host_compiler; /* or NULL */
    Strings flags;             /* without any -ccbin */
    Strings archs;             /* the architectures for which we added flags */
} Nvcc;

static const char *choose_nvcc(const Toolchain *tools, Report *report)
{
    Arena *arena = tools->arena;
    const char *named = nvcc_named(arena), *own = tools->toolkit->nvcc;
    const char *path = named ? path_find_program(arena, named) : own;
    if (path)
        return nvcc_callable(arena, path);
    if (named)
        add_not_installed(report, true, "NVCC does not name a program", named,
                          "correct or unset NVCC");
    else
        add_not_installed(
            report, tools->request->required.nvcc,
            "this toolkit has no nvcc, so .cu files cannot be built", NULL,
            "install the nvcc of its release, or name a complete toolkit: --with-cuda=DIR");
    return NULL;
}

static bool is_of_toolkit(const Nvcc *nvcc)
{
    const Toolchain *tools = nvcc->tools;
    Arena *arena = tools->arena;
    const unsigned release = nvcc_release(tools->context, nvcc->path),
                   wanted = tools->toolkit->release;
    if (!release || !wanted || release == wanted)
        return true;
    const bool is_close = release / 1000 == wanted / 1000;
    add_finding(nvcc->report, severity_if(!is_close), CAUSE_VERSION_MISMATCH, STAGE_BUILD,
                "nvcc and the toolkit are from different releases",
                str_format(arena, "%s is from CUDA %s, and the headers are from CUDA %s",
                           nvcc->path, release_name(arena, release), release_name(arena, wanted)),
                nvcc_named(arena) ? "unset NVCC, or name the toolkit that it belongs to"
                                  : "install nvcc and the runtime from one release");
    return is_close;
}

static void advise_other_toolkits(const Toolchain *tools, const char *arch, Finding *finding)
{
    Arena *arena = tools->arena;
    vec_each (other, &tools->others) {
        Strings known;
        Error error;
        if (other->nvcc && nvcc_architectures(tools->context, other->nvcc, &known, &error) &&
            nvcc_accepts(&known, arch))
            fixes_add_manual(arena, &finding->fixes,
                             str_format(arena, "or use CUDA %s, which does: --with-cuda=%s",
                                        release_name(arena, other->release),
                                        shell_quote(arena, other->root)));
    }
}

static void report_unknown_arch(const Nvcc *nvcc, const Strings *known, const char *arch,
                                Severity severity)
{
    Arena *arena = nvcc->tools->arena;
    const char *nearest = nvcc_nearest(known, arch);
    const bool is_older = strverscmp(arch, known->at[0]) < 0;
    const bool is_newer = strverscmp(arch, *vec_last(known)) > 0;
    Finding *finding = add_finding(
        nvcc->report, severity, CAUSE_GPU_ARCHITECTURE, STAGE_BUILD,
        str_format(arena, "nvcc cannot build for %s", arch),
        str_format(arena, "it builds for %s", strings_join(arena, known, " ")),
        is_older || is_newer
            ? str_format(arena, "leave %s out, or use %s toolkit", arch,
                         is_older ? "an older" : "a newer")
            : str_format(arena, "choose an architecture that it supports, such as %s", nearest));
    advise_other_toolkits(nvcc->tools, arch, finding);
}

/*
 * Adds flags for the requested architectures. If there are none, uses this machine's GPU, so that
 * the kernel can run.
 */
static void add_architectures(Nvcc *nvcc)
{
    const Toolchain *tools = nvcc->tools;
    Arena *arena = tools->arena;
    Strings wanted = tools->request->gpu_archs, known = {0};
    const bool were_asked = wanted.len;
    const CommandLine own = flags_parse(arena, "nvcc", &nvcc->flags);
    if (!were_asked && tools->gpu_sm && !command_find(&own, OPT_ARCHITECTURE))
        wanted = strings_of(arena, str_format(arena, "sm_%u", tools->gpu_sm));
    Error too_old; /* an old nvcc cannot list them, and the compile then tells */
    const bool has_list =
        wanted.len && nvcc_architectures(tools->context, nvcc->path, &known, &too_old);
    vec_each (arch, &wanted) {
        if (has_list && !nvcc_accepts(&known, *arch)) {
            report_unknown_arch(nvcc, &known, *arch, severity_if(were_asked));
            continue;
        }
        vec_push(arena, &nvcc->archs, *arch);
        vec_push(
            arena, &nvcc->flags,
            str_format(arena, "-gencode=arch=compute_%s,code=%s", str_after(*arch, "sm_"), *arch));
    }
}

/*
 * In a cross build, names the target's directory. AArch64 has two sets of libraries, and nvcc would
 * have to guess.
 */
static void add_target_dir(Nvcc *nvcc)
{
    Arena *arena = nvcc->tools->arena;
    const char *target = path_dir(arena, nvcc->tools->toolkit->library_dirs.at[0]);
    if (nvcc->tools->request->host && str_ends(path_dir(arena, target), "/targets")) {
        vec_push(arena, &nvcc->flags, "-target-dir");
        vec_push(arena, &nvcc->flags, path_base(target));
    }
}

static Strings all_flags(const Nvcc *nvcc)
{
    Arena *arena = nvcc->tools->arena;
    Strings flags = strings_from(arena, nvcc->flags.at, nvcc->flags.len);
    if (nvcc->host_compiler) {
        vec_push(arena, &flags, "-ccbin");
        vec_push(arena, &flags, nvcc->host_compiler);
    }
    return flags;
}

static ProbeResult run_nvcc(const Nvcc *nvcc, Strings arguments)
{
    const Toolchain *tools = nvcc->tools;
    const Strings parts[] = {tools->cuda.cppflags, all_flags(nvcc), arguments};
    Strings argv = strings_of(tools->arena, nvcc->path);
    array_each (part, parts)
        strings_append(tools->arena, &argv, part);
    return probe_command(tools, argv, (Strings){0});
}

static ProbeResult compile_kernel(const Nvcc *nvcc)
{
    const Toolchain *tools = nvcc->tools;
    return run_nvcc(nvcc, strings_of(tools->arena, "-dc", "-DPROBE_SEPARATE",
                                     probe_path(tools, "kernel.cu"), "-o",
                                     probe_path(tools, "kernel.o")));
}

/* Tries the installed host compilers. If one works, stores it in NVCC and returns true. */
static bool find_host_compiler(Nvcc *nvcc)
{
    const Strings installed =
        host_compilers_installed(nvcc->tools->arena, nvcc->tools->request->host);
    Nvcc other = *nvcc;
    for (size_t i = 0; i < installed.len && i < MAX_HOST_COMPILERS; i++) {
        other.host_compiler = installed.at[i];
        if (compile_kernel(&other).has_passed) {
            *nvcc = other;
            return true;
        }
    }
    return false;
}

static const char *host_compiler_name(const Nvcc *nvcc)
{
    return nvcc->host_compiler ? nvcc->host_compiler : "gcc";
}

/*
 * Whether the host compiler is missing. -ccbin may also name a directory, and a gcc without g++ has
 * no cc1plus.
 */
static bool lacks_host_compiler(const Nvcc *nvcc, const ProbeResult *failure)
{
    const char *name = host_compiler_name(nvcc);
    return !(path_find_program(nvcc->tools->arena, name) || path_is_dir(name)) ||
           strstr(failure->output, "exec 'cc1plus'") ||
           strstr(failure->output, "execute 'cc1plus'");
}

static const char *host_compiler_fix(const Nvcc *nvcc, bool is_fixed)
{
    if (!is_fixed)
        return "install a g++ that nvcc supports, as none here works, and give nvcc: -ccbin PATH";
    return str_format(nvcc->tools->arena, "give nvcc this flag, which was tried: -ccbin %s",
                      shell_quote(nvcc->tools->arena, nvcc->host_compiler));
}

/*
 * Reports why the kernel did not compile. Returns true if it compiles with another host compiler.
 */
static bool retry_compile(Nvcc *nvcc, const ProbeResult *failure)
{
    Toolchain *tools = nvcc->tools;
    Arena *arena = tools->arena;
    const Findings causes = probe_causes(tools, failure);
    const char *first = host_compiler_name(nvcc);
    const Finding *rejection =
        causes.len && causes.at[0].cause == CAUSE_UNSUPPORTED_COMPILER ? &causes.at[0] : NULL;
    const bool was_named = nvcc->host_compiler && !tools->request->host,
               is_absent = lacks_host_compiler(nvcc, failure);
    /* A compiler that is too new can also show as errors deep inside its own headers. */
    const bool is_fixed = !failure->was_cut_short && (rejection || is_absent || !causes.len) &&
                          find_host_compiler(nvcc);
    if (is_absent)
        add_finding(nvcc->report,
                    was_named || tools->request->required.nvcc ? SEVERITY_ERROR : SEVERITY_NOTE,
                    CAUSE_NOT_INSTALLED, STAGE_BUILD, "nvcc lacks its C++ host compiler",
                    str_format(arena, "%s is not installed, or cannot compile C++", first),
                    host_compiler_fix(nvcc, is_fixed));
    else if (rejection || is_fixed)
        add_finding(nvcc->report, SEVERITY_ERROR, CAUSE_UNSUPPORTED_COMPILER, STAGE_BUILD,
                    str_format(arena, "nvcc does not work with the host compiler %s", first),
                    rejection ? rejection->why : failure->diagnostic,
                    host_compiler_fix(nvcc, is_fixed));
    else
        probe_report_failure(tools, nvcc->report, failure, SEVERITY_ERROR, "nvcc",
                             "nvcc cannot compile a kernel");
    return is_fixed;
}

static ProbeResult link_device_code(const Nvcc *compiler)
{
    const Toolchain *tools = compiler->tools;
    Arena *arena = tools->arena;
    /* With -x cu, nvcc would treat the PTX and the objects as sources. */
    const CommandLine flags = flags_parse(arena, "nvcc", &compiler->flags);
    Nvcc linker = *compiler;
    linker.flags = flags_without(arena, &flags, OPT_LANGUAGE);
    const char *answer = probe_path(tools, "answer.o");
    const ProbeResult compile =
        run_nvcc(&linker, strings_of(arena, "-dc", probe_path(tools, "answer.ptx"), "-o", answer));
    if (!compile.has_passed)
        return compile;
    return run_nvcc(
        &linker,
        strings_of(arena, "-dlink", str_format(arena, "-L%s", tools->toolkit->library_dirs.at[0]),
                   probe_path(tools, "kernel.o"), answer, "-o", probe_path(tools, "dlink.o")));
}

/*
 * Links a C program with the kernel, trying more libraries until it works. A launch has a guarded
 * static variable, which needs the host compiler's C++ library. With PTX alone the driver does the
 * device link, which needs the device runtime.
 */
static ProbeResult link_caller(Toolchain *tools)
{
    static const char *const choices[] = {"", "-lstdc++", "-lc++", "-lcudadevrt -lstdc++",
                                          "-lcudadevrt -lc++"};
    Arena *arena = tools->arena;
    ProbeResult failure = {0};
    array_each (choice, choices) {
        const Strings more = shell_split(arena, *choice);
        Strings after = strings_of(arena, probe_path(tools, "kernel.o"),
                                   probe_path(tools, "answer.o"), probe_path(tools, "dlink.o"));
        strings_append(arena, &after, &tools->cuda.libs);
        strings_append(arena, &after, &more);
        const ProbeResult link = probe_build(
            tools, &(ProbeBuild){"caller.c", "caller", .uses_cuda = true, .after = after});
        if (link.has_passed) {
            tools->kernel_libs = more;
            return link;
        }
        if (str_eq(*choice, "-lstdc++"))
            failure = link;
    }
    return failure;
}

/*
 * Checks the program's fat binary, since the runtime's error is misleading: after a device link it
 * is "named symbol not found".
 */
static bool lacks_code_for_gpu(const Toolchain *tools)
{
    Error unreadable;
    FatbinEntries entries = {0};
    const Binary *program = binary_read(tools->arena, probe_path(tools, "caller"), &unreadable);
    if (!program || !fatbin_read(tools->arena, program, &entries, &unreadable))
        return false;
    vec_each (entry, &entries)
        if (fatbin_entry_runs_on(entry, tools->gpu_sm))
            return false;
    return true;
}

static void run_kernel(const Toolchain *tools, Report *report)
{
    Arena *arena = tools->arena;
    const ProbeResult run = probe_run(tools, "caller", (Strings){0});
    const char *reason = probe_value(tools, &run, "error");
    if (run.has_passed)
        add_fact(report, "", "a kernel ran on the GPU");
    else if (reason && lacks_code_for_gpu(tools))
        add_finding(report, severity_if(tools->request->required.gpu), CAUSE_GPU_ARCHITECTURE,
                    STAGE_CALL, "kernels built with these flags do not run on this machine's GPU",
                    str_format(arena, "they have no code for sm_%u", tools->gpu_sm),
                    str_format(arena, "if they should, build for sm_%u too", tools->gpu_sm));
    else
        report_unchecked(report, "a kernel on the GPU", reason ? reason : run.diagnostic);
}

/*
 * Tries to build the program in one nvcc step, if the user has set NVCCFLAGS. Valid flags such as
 * -ewp or a host sanitizer can make our separate steps fail.
 */
static bool builds_whole_program(const Nvcc *nvcc, const ProbeResult *failure)
{
    Toolchain *tools = nvcc->tools;
    Arena *arena = tools->arena;
    if (failure->was_cut_short || !environment_words(arena, "NVCCFLAGS").len ||
        !run_nvcc(nvcc,
                  strings_of(arena, str_format(arena, "-L%s", tools->toolkit->library_dirs.at[0]),
                             probe_path(tools, "kernel.cu"), probe_path(tools, "caller.c"), "-o",
                             probe_path(tools, "caller")))
             .has_passed)
        return false;
    add_finding(nvcc->report, SEVERITY_NOTE, CAUSE_BAD_FLAG, STAGE_BUILD,
                "with these NVCCFLAGS, only a program that nvcc links in one step was built",
                failure->diagnostic, NULL);
    tools->kernel_libs = strings_of(arena, "-lstdc++");
    nvcc->report->coverage = "a kernel";
    return true;
}

/* Returns true if the one-step build works. Otherwise reports FAILURE. */
static bool fall_back_or_report(const Nvcc *nvcc, const ProbeResult *failure, const char *subject,
                                const char *message)
{
    if (builds_whole_program(nvcc, failure))
        return true;
    probe_report_failure(nvcc->tools, nvcc->report, failure, SEVERITY_ERROR, subject, message);
    return false;
}

static bool build_kernel(Nvcc *nvcc)
{
    const ProbeResult compile = compile_kernel(nvcc);
    if (!compile.has_passed && builds_whole_program(nvcc, &compile))
        return true;
    if (!compile.has_passed && !retry_compile(nvcc, &compile))
        return false;
    const ProbeResult device_link = link_device_code(nvcc);
    if (!device_link.has_passed)
        return fall_back_or_report(nvcc, &device_link, "the device link",
                                   "separately compiled device code does not link");
    const ProbeResult link = link_caller(nvcc->tools);
    if (!link.has_passed)
        return fall_back_or_report(nvcc, &link, "a call from C to a .cu file",
                                   "C does not link against a .cu file");
    nvcc->report->coverage = "a kernel with its device link and a C caller";
    return true;
}

/* Removes any -ccbin from FLAGS. Returns the host compiler to use, or NULL for nvcc's default. */
static const char *take_host_compiler(const Toolchain *tools, Strings *flags)
{
    const CommandLine line = flags_parse(tools->arena, "nvcc", flags);
    const Argument *option = command_find(&line, OPT_HOST_COMPILER);
    const char *variable = getenv("CUDAHOSTCXX");
    if (option) {
        *flags = flags_without(tools->arena, &line, OPT_HOST_COMPILER);
        return option->value;
    }
    if (variable && *variable)
        return variable;
    return tools->request->host ? str_format(tools->arena, "%s-g++", tools->request->host) : NULL;
}

void check_kernel(Toolchain *tools, Report *report)
{
    Arena *arena = tools->arena;
    if (!tools->runtime_links)
        return;
    Nvcc nvcc = {tools, report, choose_nvcc(tools, report),
                 .flags = environment_words(arena, "NVCCFLAGS")};
    if (!nvcc.path || !is_of_toolkit(&nvcc))
        return;
    nvcc.host_compiler = take_host_compiler(tools, &nvcc.flags);
    add_architectures(&nvcc);
    add_target_dir(&nvcc);
    if (!build_kernel(&nvcc))
        return;
    tools->nvcc = nvcc.path;
    tools->nvccflags = all_flags(&nvcc);
    add_fact(report, "nvcc", "%s, with %s%s%s", nvcc.path,
             nvcc.host_compiler ? nvcc.host_compiler : "its default host compiler",
             nvcc.archs.len ? ", for " : "", strings_join(arena, &nvcc.archs, " "));
    if (tools->gpu_sm)
        run_kernel(tools, report);
}
