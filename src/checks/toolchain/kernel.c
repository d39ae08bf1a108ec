/*
 * nvcc with this host compiler and these architectures. A .cu file takes it a second, so one
 * compile serves three proofs: the kernel, the device link with a second unit, and the call from C.
 */
#include "base/path.h"
#include "base/shell.h"
#include "binary/fatbin.h"
#include "checks/toolchain/host_compiler.h"
#include "checks/toolchain/unit.h"
#include "system/nvcc.h"

enum { MOST_HOST_COMPILERS = 12 };

typedef struct {
    Rig *rig;
    Report *report;
    const char *path;
    const char *host_compiler; /* or NULL */
    Strings flags;             /* without the -ccbin */
    Strings archs;             /* those that we chose flags for */
} Nvcc;

static const char *choose_nvcc(const Rig *rig, Report *report)
{
    Arena *arena = rig->arena;
    const char *named = nvcc_named(arena), *own = rig->toolkit->nvcc;
    const char *path = named ? path_find_program(arena, named) : own;
    if (path)
        return nvcc_callable(arena, path);
    if (named)
        add_absence(report, true, "NVCC names no program", named, "correct or unset NVCC");
    else
        add_absence(report, rig->request->required.nvcc,
                    "this toolkit has no nvcc, so .cu files cannot be built", NULL,
                    "install the nvcc of its release, or name a whole toolkit: --with-cuda=DIR");
    return NULL;
}

static bool is_of_toolkit(const Nvcc *nvcc)
{
    const Rig *rig = nvcc->rig;
    Arena *arena = rig->arena;
    const unsigned release = nvcc_release(rig->context, nvcc->path), wanted = rig->toolkit->release;
    if (!release || !wanted || release == wanted)
        return true;
    const bool is_close = release / 1000 == wanted / 1000;
    add_finding(nvcc->report, severity_if(!is_close), CAUSE_VERSION_MISMATCH, STAGE_BUILD,
                "nvcc is of another release than the toolkit",
                str_format(arena, "%s is of CUDA %s, and the headers are of CUDA %s", nvcc->path,
                           release_name(arena, release), release_name(arena, wanted)),
                nvcc_named(arena) ? "unset NVCC, or name the toolkit that it belongs to"
                                  : "install nvcc and the runtime from one release");
    return is_close;
}

static void advise_other_toolkits(const Rig *rig, const char *arch, Finding *finding)
{
    Arena *arena = rig->arena;
    vec_each (other, &rig->others) {
        Strings known;
        Error error;
        if (other->nvcc && nvcc_architectures(rig->context, other->nvcc, &known, &error) &&
            nvcc_accepts(&known, arch))
            fixes_add_words(arena, &finding->fixes,
                            str_format(arena, "or use CUDA %s, which does: --with-cuda=%s",
                                       release_name(arena, other->release),
                                       shell_quote(arena, other->root)));
    }
}

static void report_unknown_arch(const Nvcc *nvcc, const Strings *known, const char *arch,
                                Severity severity)
{
    Arena *arena = nvcc->rig->arena;
    const char *nearest = nvcc_nearest(known, arch);
    const bool is_older =
        strverscmp(arch, known->at[0])<0, is_newer = strverscmp(arch, *vec_last(known))> 0;
    Finding *finding = add_finding(
        nvcc->report, severity, CAUSE_GPU_ARCHITECTURE, STAGE_BUILD,
        str_format(arena, "nvcc cannot build for %s", arch),
        str_format(arena, "it builds for %s", strings_join(arena, known, " ")),
        is_older || is_newer ? str_format(arena, "leave %s out, or use %s toolkit", arch,
                                          is_older ? "an older" : "a newer")
                             : str_format(arena, "ask for one that it knows, such as %s", nearest));
    advise_other_toolkits(nvcc->rig, arch, finding);
}

static bool names_architecture(const Strings *flags)
{
    vec_each (flag, flags)
        if (strstr(*flag, "-arch") || strstr(*flag, "-gencode") || strstr(*flag, "-generate-code"))
            return true;
    return false;
}

/* Those asked for. Otherwise this machine's, so that the kernel can run. */
static void add_architectures(Nvcc *nvcc)
{
    const Rig *rig = nvcc->rig;
    Arena *arena = rig->arena;
    Strings wanted = rig->request->gpu_archs, known = {0};
    const bool were_asked = wanted.len;
    if (!were_asked && rig->gpu_sm && !names_architecture(&nvcc->flags))
        wanted = strings_of(arena, str_format(arena, "sm_%u", rig->gpu_sm));
    Error too_old; /* then the compile will tell */
    const bool has_list =
        wanted.len && nvcc_architectures(rig->context, nvcc->path, &known, &too_old);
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

/* For AArch64 there are two sets of libraries, and nvcc would guess between them. */
static void add_target_dir(Nvcc *nvcc)
{
    Arena *arena = nvcc->rig->arena;
    const char *target = path_dir(arena, nvcc->rig->toolkit->library_dirs.at[0]);
    if (nvcc->rig->request->host && str_ends(path_dir(arena, target), "/targets")) {
        vec_push(arena, &nvcc->flags, "-target-dir");
        vec_push(arena, &nvcc->flags, path_base(target));
    }
}

static Strings all_flags(const Nvcc *nvcc)
{
    Arena *arena = nvcc->rig->arena;
    Strings flags = strings_from(arena, nvcc->flags.at, nvcc->flags.len);
    if (nvcc->host_compiler) {
        vec_push(arena, &flags, "-ccbin");
        vec_push(arena, &flags, nvcc->host_compiler);
    }
    return flags;
}

static Trial run_nvcc(const Nvcc *nvcc, Strings arguments)
{
    const Rig *rig = nvcc->rig;
    const Strings parts[] = {rig->cuda.cppflags, all_flags(nvcc), arguments};
    Strings argv = strings_of(rig->arena, nvcc->path);
    array_each (part, parts)
        strings_append(rig->arena, &argv, part);
    return trial_command(rig, argv, (Strings){0});
}

static Trial compile_kernel(const Nvcc *nvcc)
{
    const Rig *rig = nvcc->rig;
    return run_nvcc(nvcc, strings_of(rig->arena, "-dc", "-DPROBE_SEPARATE",
                                     rig_path(rig, "kernel.cu"), "-o", rig_path(rig, "kernel.o")));
}

/* On success, the compiler that works is left in NVCC. */
static bool find_host_compiler(Nvcc *nvcc)
{
    const Strings installed = host_compilers_installed(nvcc->rig);
    Nvcc other = *nvcc;
    for (size_t i = 0; i < installed.len && i < MOST_HOST_COMPILERS; i++) {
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

/* -ccbin also takes a folder. A gcc without g++ has no cc1plus. */
static bool lacks_host_compiler(const Nvcc *nvcc, const Trial *failure)
{
    const char *name = host_compiler_name(nvcc);
    return !(path_find_program(nvcc->rig->arena, name) || path_is_dir(name)) ||
           strstr(failure->output, "exec 'cc1plus'") ||
           strstr(failure->output, "execute 'cc1plus'");
}

static const char *host_compiler_fix(const Nvcc *nvcc, bool is_mended)
{
    if (!is_mended)
        return "install a g++ that nvcc supports, as none here works, and give nvcc: -ccbin PATH";
    return str_format(nvcc->rig->arena, "give nvcc this flag, which was tried: -ccbin %s",
                      shell_quote(nvcc->rig->arena, nvcc->host_compiler));
}

/* Reports why the kernel did not compile. True if it does with another host compiler. */
static bool mend_compile(Nvcc *nvcc, const Trial *failure)
{
    Rig *rig = nvcc->rig;
    Arena *arena = rig->arena;
    const Findings causes = trial_causes(rig, failure);
    const char *first = host_compiler_name(nvcc);
    const Finding *refusal =
        causes.len && causes.at[0].cause == CAUSE_UNSUPPORTED_COMPILER ? &causes.at[0] : NULL;
    const bool was_named = nvcc->host_compiler && !rig->request->host,
               is_absent = lacks_host_compiler(nvcc, failure);
    /* A compiler that is too new can also show as errors deep inside its own headers. */
    const bool is_mended = !failure->was_cut_short && (refusal || is_absent || !causes.len) &&
                           find_host_compiler(nvcc);
    if (is_absent)
        add_finding(nvcc->report,
                    was_named || rig->request->required.nvcc ? SEVERITY_ERROR : SEVERITY_NOTE,
                    CAUSE_NOT_INSTALLED, STAGE_BUILD, "nvcc lacks its C++ host compiler",
                    str_format(arena, "%s is absent, or compiles no C++", first),
                    host_compiler_fix(nvcc, is_mended));
    else if (refusal || is_mended)
        add_finding(nvcc->report, SEVERITY_ERROR, CAUSE_UNSUPPORTED_COMPILER, STAGE_BUILD,
                    str_format(arena, "nvcc does not work with the host compiler %s", first),
                    refusal ? refusal->why : failure->diagnostic,
                    host_compiler_fix(nvcc, is_mended));
    else
        trial_report(rig, nvcc->report, failure, SEVERITY_ERROR, "nvcc",
                     "nvcc cannot compile a kernel");
    return is_mended;
}

static Trial link_device_code(const Nvcc *nvcc)
{
    const Rig *rig = nvcc->rig;
    Arena *arena = rig->arena;
    const char *answer = rig_path(rig, "answer.o");
    const Trial compile =
        run_nvcc(nvcc, strings_of(arena, "-dc", rig_path(rig, "answer.ptx"), "-o", answer));
    if (!compile.has_passed)
        return compile;
    return run_nvcc(nvcc,
                    strings_of(arena, "-dlink",
                               str_format(arena, "-L%s", rig->toolkit->library_dirs.at[0]),
                               rig_path(rig, "kernel.o"), answer, "-o", rig_path(rig, "dlink.o")));
}

/* A launch has a guarded static variable, which needs the host compiler's C++ library. */
static Trial link_caller(Rig *rig)
{
    static const char *const libraries[] = {NULL, "-lstdc++", "-lc++"};
    Arena *arena = rig->arena;
    Trial failure = {0};
    array_each (library, libraries) {
        const Strings more = strings_from(arena, library, *library != NULL);
        Strings after = strings_of(arena, rig_path(rig, "kernel.o"), rig_path(rig, "answer.o"),
                                   rig_path(rig, "dlink.o"));
        strings_append(arena, &after, &rig->cuda.libs);
        strings_append(arena, &after, &more);
        const Trial link =
            trial_build(rig, &(Build){"caller.c", "caller", .uses_cuda = true, .after = after});
        if (link.has_passed) {
            rig->kernel_libs = more;
            return link;
        }
        if (str_compare(*library, "-lstdc++") == 0)
            failure = link;
    }
    return failure;
}

/* The runtime's own word is no guide: after a device link it says "named symbol not found". */
static bool lacks_code_for_gpu(const Rig *rig)
{
    Error unreadable;
    FatbinEntries entries = {0};
    const Binary *program = binary_read(rig->arena, rig_path(rig, "caller"), &unreadable);
    if (!program || !fatbin_read(rig->arena, program, &entries, &unreadable))
        return false;
    vec_each (entry, &entries)
        if (fatbin_entry_runs_on(entry, rig->gpu_sm))
            return false;
    return true;
}

static void run_kernel(const Rig *rig, Report *report)
{
    Arena *arena = rig->arena;
    const Trial run = trial_run(rig, "caller", (Strings){0});
    const char *reason = trial_fact(rig, &run, "error");
    if (run.has_passed)
        add_fact(report, "", "a kernel ran on the GPU");
    else if (reason && lacks_code_for_gpu(rig))
        add_finding(report, severity_if(rig->request->required.gpu), CAUSE_GPU_ARCHITECTURE,
                    STAGE_CALL, "kernels built with these flags do not run on this machine's GPU",
                    str_format(arena, "they have no code for sm_%u", rig->gpu_sm),
                    str_format(arena, "if they should, build for sm_%u too", rig->gpu_sm));
    else
        report_unchecked(report, "a kernel on the GPU", reason ? reason : run.diagnostic);
}

static bool build_kernel(Nvcc *nvcc)
{
    Rig *rig = nvcc->rig;
    const Trial compile = compile_kernel(nvcc);
    if (!compile.has_passed && !mend_compile(nvcc, &compile))
        return false;
    const Trial device_link = link_device_code(nvcc);
    if (!device_link.has_passed) {
        trial_report(rig, nvcc->report, &device_link, SEVERITY_ERROR, "the device link",
                     "separately compiled device code does not link");
        return false;
    }
    const Trial link = link_caller(rig);
    if (!link.has_passed)
        trial_report(rig, nvcc->report, &link, SEVERITY_ERROR, "a call from C to a .cu file",
                     "C does not link against a .cu file");
    return link.has_passed;
}

void check_kernel(Rig *rig, Report *report)
{
    Arena *arena = rig->arena;
    if (!rig->runtime_links)
        return;
    Nvcc nvcc = {rig, report, choose_nvcc(rig, report),
                 .flags = environment_words(arena, "NVCCFLAGS")};
    if (!nvcc.path || !is_of_toolkit(&nvcc))
        return;
    nvcc.host_compiler = host_compiler_take(rig, &nvcc.flags);
    add_architectures(&nvcc);
    add_target_dir(&nvcc);
    if (!build_kernel(&nvcc))
        return;
    rig->nvcc = nvcc.path;
    rig->nvccflags = all_flags(&nvcc);
    report->coverage = "a kernel with its device link and a C caller";
    add_fact(report, "nvcc", "%s, with %s%s%s", nvcc.path,
             nvcc.host_compiler ? nvcc.host_compiler : "its default host compiler",
             nvcc.archs.len ? ", for " : "", strings_join(arena, &nvcc.archs, " "));
    if (rig->gpu_sm)
        run_kernel(rig, report);
}
