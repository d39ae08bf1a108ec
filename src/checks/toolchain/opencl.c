/* Chooses an OpenCL loader, links against it, and counts the platforms behind it. */
#include "base/path.h"
#include "base/shell.h"
#include "checks/toolchain/unit.h"
#include "system/search_path.h"

#include <stdlib.h>

typedef struct {
    const char *origin;
    const char *library; /* libOpenCL.so, or only libOpenCL.so.1 */
    Strings flags;       /* that find it and its headers */
} Loader;

typedef VEC(Loader) Loaders;

static const char *const prefix_variables[] = {"OpenCL_ROOT", "OCL_ROOT", "CONDA_PREFIX"};

static void add_loader(const Rig *rig, Loaders *loaders, const char *origin, const Strings *dirs,
                       const char *include)
{
    Arena *arena = rig->arena;
    Loader loader = {origin, .library = library_find(arena, dirs, "OpenCL", false)};
    if (!loader.library)
        loader.library = library_find(arena, dirs, ":libOpenCL.so.1", false);
    if (!loader.library)
        return;
    Error unreadable;
    const Binary *binary = binary_read(arena, loader.library, &unreadable);
    if (binary && binary->machine.format && !machine_equal(binary->machine, rig->machine))
        return;
    if (include) {
        vec_push(arena, &loader.flags, str_format(arena, "-I%s", include));
        add_library_dir(rig, &loader.flags, path_dir(arena, loader.library));
    }
    vec_each (known, loaders)
        if (!str_compare(path_real(arena, known->library), path_real(arena, loader.library)))
            return;
    vec_push(arena, loaders, loader);
}

static Loaders find_loaders(const Rig *rig)
{
    Arena *arena = rig->arena;
    Loaders loaders = {0};
    array_each (variable, prefix_variables) {
        const char *prefix = getenv(*variable);
        if (!prefix || !*prefix)
            continue;
        const Strings dirs =
            strings_of(arena, path_join(arena, prefix, "lib64"), path_join(arena, prefix, "lib"));
        add_loader(rig, &loaders, *variable, &dirs, path_join(arena, prefix, "include"));
    }
    Strings dirs = {0};
    Error silent;
    const Strings ldflags = environment_words(arena, "LDFLAGS");
    vec_each (flag, &ldflags)
        if (str_starts(*flag, "-L"))
            vec_push(arena, &dirs, str_after(*flag, "-L"));
    compiler_library_dirs(rig->context, rig->cc, &dirs, &silent);
    add_loader(rig, &loaders, "the compiler finds it", &dirs, NULL);
    if (rig->toolkit)
        add_loader(rig, &loaders, "in the toolkit", &rig->toolkit->library_dirs,
                   rig->toolkit->include_dirs.at[0]);
    return loaders;
}

static Strings loader_libs(Arena *arena, const Loader *loader)
{
    return strings_of(arena, str_ends(loader->library, ".so.1") ? "-l:libOpenCL.so.1" : "-lOpenCL");
}

static void describe(const Rig *rig, Report *report, const Loaders *loaders, const Loader *chosen)
{
    Arena *arena = rig->arena;
    Strings flags = strings_from(arena, chosen->flags.at, chosen->flags.len);
    vec_push(arena, &flags, loader_libs(arena, chosen).at[0]);
    add_fact(report, "OpenCL", "%s (%s)", chosen->library, chosen->origin);
    const Trial run = rig->request->host ? (Trial){0} : trial_run(rig, "opencl", (Strings){0});
    add_fact(report, "", "links with %s%s%s", shell_join(arena, &flags),
             run.has_passed ? "; it finds " : "",
             run.has_passed ? str_count(arena, trial_number(rig, &run, "platforms"), "platform")
                            : "");
    vec_each (other, loaders)
        if (other != chosen)
            add_fact(report, "", "not chosen: %s (%s)", other->library, other->origin);
    report->coverage = "OpenCL";
}

void check_opencl(Rig *rig, Report *report)
{
    const bool is_required = rig->request->required.opencl;
    const Loaders loaders = find_loaders(rig);
    Trial failure = {0};
    vec_each (loader, &loaders) {
        const Trial link = trial_build(rig, &(Build){"opencl.c", "opencl", .before = loader->flags,
                                                     .after = loader_libs(rig->arena, loader)});
        if (link.has_passed) {
            describe(rig, report, &loaders, loader);
            return;
        }
        if (!strstr(link.output, "CL/cl.h"))
            failure = link;
    }
    if (failure.diagnostic)
        trial_report(rig, report, &failure, severity_if(is_required), "OpenCL",
                     "C does not link against OpenCL");
    else
        add_absence(report, is_required, "no OpenCL to build with was found",
                    loaders.len ? "there is a libOpenCL, but no CL/cl.h" : NULL,
                    "install the loader and its headers (ocl-icd-opencl-dev or ocl-icd-devel), or "
                    "name their prefix in OpenCL_ROOT");
}
