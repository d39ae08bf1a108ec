/* Chooses an OpenCL ICD loader, links against it, and counts the platforms that it finds. */
#include "base/path.h"
#include "base/shell.h"
#include "checks/toolchain/probe.h"
#include "resolve/linker/search.h"
#include "system/search_path.h"

#include <stdlib.h>

typedef struct {
    const char *origin;
    const char *library; /* libOpenCL.so, or only libOpenCL.so.1 */
    Strings flags;       /* the flags that find the library and its headers */
} IcdLoader;

typedef VEC(IcdLoader) IcdLoaders;

static const char *const prefix_variables[] = {"OpenCL_ROOT", "OCL_ROOT", "CONDA_PREFIX"};

static void add_loader(const Toolchain *tools, IcdLoaders *loaders, const char *origin,
                       const Strings *dirs, const char *include)
{
    Arena *arena = tools->arena;
    IcdLoader loader = {origin, .library = library_find(arena, dirs, "OpenCL", false)};
    if (!loader.library)
        loader.library = library_find(arena, dirs, ":libOpenCL.so.1", false);
    if (!loader.library)
        return;
    Error unreadable;
    const Binary *binary = binary_read(arena, loader.library, &unreadable);
    if (binary && binary->machine.format && !machine_equal(binary->machine, tools->machine))
        return;
    if (include) {
        vec_push(arena, &loader.flags, str_format(arena, "-I%s", include));
        add_library_dir(tools, &loader.flags, path_dir(arena, loader.library));
    }
    vec_each (known, loaders)
        if (!str_compare(path_real(arena, known->library), path_real(arena, loader.library)))
            return;
    vec_push(arena, loaders, loader);
}

static IcdLoaders find_loaders(const Toolchain *tools)
{
    Arena *arena = tools->arena;
    IcdLoaders loaders = {0};
    array_each (variable, prefix_variables) {
        const char *prefix = getenv(*variable);
        if (!prefix || !*prefix)
            continue;
        const Strings dirs =
            strings_of(arena, path_join(arena, prefix, "lib64"), path_join(arena, prefix, "lib"));
        add_loader(tools, &loaders, *variable, &dirs, path_join(arena, prefix, "include"));
    }
    Error silent;
    const Strings ldflags = environment_words(arena, "LDFLAGS");
    const CommandLine line = flags_parse(arena, "cc", &ldflags);
    Strings dirs = command_values(arena, &line, OPT_LIBRARY_DIR);
    compiler_library_dirs(tools->context, tools->cc, &dirs, &silent);
    add_loader(tools, &loaders, "the compiler finds it", &dirs, NULL);
    if (tools->toolkit)
        add_loader(tools, &loaders, "in the toolkit", &tools->toolkit->library_dirs,
                   tools->toolkit->include_dirs.at[0]);
    return loaders;
}

static const char *library_flag(const IcdLoader *loader)
{
    return str_ends(loader->library, ".so.1") ? "-l:libOpenCL.so.1" : "-lOpenCL";
}

static void describe(const Toolchain *tools, Report *report, const IcdLoaders *loaders,
                     const IcdLoader *chosen)
{
    Arena *arena = tools->arena;
    Strings flags = strings_from(arena, chosen->flags.at, chosen->flags.len);
    vec_push(arena, &flags, library_flag(chosen));
    add_fact(report, "OpenCL", "%s (%s)", chosen->library, chosen->origin);
    const ProbeResult run =
        tools->request->host ? (ProbeResult){0} : probe_run(tools, "opencl", (Strings){0});
    add_fact(report, "", "links with %s%s%s", shell_join(arena, &flags),
             run.has_passed ? "; it finds " : "",
             run.has_passed ? str_count(arena, probe_number(tools, &run, "platforms"), "platform")
                            : "");
    vec_each (other, loaders)
        if (other != chosen)
            add_fact(report, "", "not chosen: %s (%s)", other->library, other->origin);
    report->coverage = "OpenCL";
}

void check_opencl(Toolchain *tools, Report *report)
{
    const bool is_required = tools->request->required.opencl;
    const IcdLoaders loaders = find_loaders(tools);
    ProbeResult failure = {0};
    vec_each (loader, &loaders) {
        const ProbeResult link = probe_build(
            tools, &(ProbeBuild){"opencl.c", "opencl", .before = loader->flags,
                                 .after = strings_of(tools->arena, library_flag(loader))});
        if (link.has_passed) {
            describe(tools, report, &loaders, loader);
            return;
        }
        if (!strstr(link.output, "CL/cl.h"))
            failure = link;
    }
    if (failure.diagnostic)
        probe_report_failure(tools, report, &failure, severity_if(is_required), "OpenCL",
                             "C does not link against OpenCL");
    else
        add_not_installed(
            report, is_required, "no OpenCL to build with was found",
            loaders.len ? "there is a libOpenCL, but no CL/cl.h" : NULL,
            "install the loader and its headers (ocl-icd-opencl-dev or ocl-icd-devel), or "
            "name their prefix in OpenCL_ROOT");
}
