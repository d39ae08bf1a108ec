/*
 * Reports the faults that are specific to MPI and CUDA libraries: two runtimes in one process, a
 * runtime from outside the prefix, and an MPI that cannot load without CUDA.
 */
#include "checks/audit/stages.h"

#include "base/path.h"
#include "checks/audit/clean_machine.h"
#include "checks/audit/findings.h"
#include "diagnose/libraries.h"

/* A profiler also defines MPI's functions, but forwards them to a real MPI's PMPI_ functions. */
static bool implements_mpi(const Module *module)
{
    bool passes_on = false, has_own = false;
    vec_each (symbol, &module->binary->symbols) {
        passes_on |= !symbol->is_defined && str_starts(symbol->name, "PMPI_");
        has_own |= symbol->is_defined && str_eq(symbol->name, "PMPI_Init");
    }
    return has_own ||
           (!passes_on && (name_matches(module_name(module), "libmpi.so* libmpich.so*") ||
                           mpi_flavour_of_library(module->binary)));
}

void runtimes_expect(const Audit *audit)
{
    binder_expect_name(audit->binder, "MPI_Init");
}

static void find_mpis(Audit *audit)
{
    const ModuleSymbols *definitions = binder_definitions(audit->binder, "MPI_Init");
    audit->is_mpi = arena_array(audit->arena, bool, audit->loader->modules.len);
    vec_each (definition, definitions)
        audit->is_mpi[definition->module->id] =
            !definition->module->is_runnable && implements_mpi(definition->module);
    vec_each (module, &audit->loader->modules)
        if (module_is_loadable(*module) && !audit->is_mpi[(*module)->id] &&
            name_matches(module_name(*module), "libmpi.so* libmpich.so*"))
            audit->is_mpi[(*module)->id] =
                module_exports_namespace(*module, "MPI_Init") && implements_mpi(*module);
}

static bool is_mpi(const Audit *audit, const Module *module)
{
    return audit->is_mpi[module->id];
}

/* Wheels bundle renamed copies, such as libcudart-9335f6a2.so.12. */
static bool is_cuda_runtime_name(const char *name)
{
    return name_matches(name, "libcudart.so* libcudart-*.so*");
}

static bool is_cuda_runtime(const Audit *audit, const Module *module)
{
    (void)audit;
    return is_cuda_runtime_name(module_name(module));
}

static bool needs_directly(const Image *image, const Module *needer, const Module *library)
{
    vec_each (name, &needer->binary->needed)
        if (image_find(image, *name) == library)
            return true;
    return false;
}

static const Module *needer_of(const Image *image, const Module *library)
{
    vec_each (member, &image->members)
        if (needs_directly(image, member->module, library))
            return member->module;
    return image->subject;
}

typedef struct {
    bool (*is_one)(const Audit *audit, const Module *module);
    Severity severity;
    const char *plural, *consequence;
} RuntimeKind;

static const char *fix_for_mix(Arena *arena, const Image *image, const Module *first,
                               const Module *second)
{
    const Module *early = needer_of(image, first), *late = needer_of(image, second);
    if (early == late)
        return str_format(arena, "relink %s with only one of them", path_base(late->shown));
    return str_format(arena, "rebuild %s against %s, or %s against %s", path_base(late->shown),
                      module_name(first), path_base(early->shown), module_name(second));
}

static void report_mix(Audit *audit, const HostedImage *hosted, const RuntimeKind *runtime,
                       const Module *first, const Module *second)
{
    Arena *arena = audit->arena;
    const Image *image = hosted->bound.image;
    const Module *pair[] = {first, second};
    Finding finding = {.severity = runtime->severity,
                       .cause = CAUSE_MIXED_RUNTIME,
                       .certainty = hosted->is_host_guessed ? CERTAINTY_LIKELY : CERTAINTY_PROVED,
                       .fails_at = STAGE_CALL,
                       .message =
                           str_format(arena, "it loads two %s into one process", runtime->plural),
                       .why = runtime->consequence,
                       .when = while_loading(arena, image, image->subject),
                       .fixes = manual_fixes(arena, fix_for_mix(arena, image, first, second))};
    array_each (library, pair)
        vec_push(
            arena, &finding.details,
            str_format(arena, "%s needs %s", needer_of(image, *library)->shown, (*library)->shown));
    if (!is_allowed(audit, module_name(first)) && !is_allowed(audit, module_name(second)))
        findings_add(audit, image->subject, str_format(arena, "%s %s", first->path, second->path),
                     finding);
}

/* Reports two runtimes of one kind, unless one needs the other, as an ABI wrapper does. */
static void check_mix(Audit *audit, const HostedImage *hosted, const RuntimeKind *runtime)
{
    const Image *image = hosted->bound.image;
    const Module *first = NULL;
    for (size_t i = 0; i < image->members.len; i++) {
        const Module *module = image->members.at[i].module;
        if (!runtime->is_one(audit, module))
            continue;
        if (!first || needs_directly(image, first, module))
            first = module;
        else if (i >= image->first_own && !needs_directly(image, module, first))
            report_mix(audit, hosted, runtime, first, module);
    }
}

static bool is_cuda_library(Arena *arena, const char *file)
{
    const KnownLibrary *known = known_library_of_file(arena, file);
    return known && known->kind == LIBRARY_TOOLKIT;
}

static bool is_inside(const Audit *audit, const Module *module)
{
    vec_each (prefix, &audit->prefixes)
        if (path_within(module->path, *prefix))
            return true;
    return module->is_in_tree;
}

static void check_origin(Audit *audit, const Image *image, const Module *library)
{
    Arena *arena = audit->arena;
    const char *name = module_name(library);
    if (library->is_in_tree || !(is_mpi(audit, library) || is_cuda_library(arena, name)) ||
        is_inside(audit, library) || is_allowed(audit, name))
        return;
    const Module *needer = needer_of(image, library);
    if (is_local_substitute(audit, needer, library))
        return;
    const bool is_error = audit->options->is_self_contained;
    Finding finding = {.severity = is_error ? SEVERITY_ERROR : SEVERITY_NOTE,
                       .cause = CAUSE_SEARCH_PATH,
                       .fails_at = STAGE_LOAD,
                       .message = str_format(arena, "%s comes from outside the prefix", name),
                       .why = how_loaded(arena, image, library)};
    if (is_error)
        fixes_add_manual(
            arena, &finding.fixes,
            str_format(
                arena,
                "ship %s in the prefix and put its directory on the run path, or audit the two prefixes together",
                name));
    findings_add(audit, needer->is_in_tree ? needer : image->subject, library->path, finding);
}

static void check_image(Audit *audit, const HostedImage *hosted)
{
    static const RuntimeKind runtimes[] = {
        {is_mpi, SEVERITY_ERROR, "MPIs",
         "all calls go to the first, whichever they were compiled for"},
        {is_cuda_runtime, SEVERITY_WARNING, "CUDA runtimes",
         "each keeps its own current device, last error and registered kernels"},
    };
    const Image *image = hosted->bound.image;
    array_each (runtime, runtimes)
        check_mix(audit, hosted, runtime);
    for (size_t i = image->first_own; i < image->members.len; i++)
        if (image->members.at[i].module != image->subject)
            check_origin(audit, image, image->members.at[i].module);
}

static const char *how_to_load_without_cuda(const Module *core, const Module *needer)
{
    if (str_starts(module_name(needer), "libfabric."))
        return "configure libfabric with --enable-cuda-dlopen";
    if (str_starts(module_name(needer), "libhwloc."))
        return "configure hwloc with --enable-plugins, or with --disable-cuda --disable-nvml --disable-opencl";
    if (name_matches(module_name(needer), "libuc[mpst].*"))
        return "use UCX 1.6 or later, which keeps CUDA in plugins, or configure it with --without-cuda";
    if (!module_is_mca_core(needer) && needer != core &&
        !str_starts(module_name(needer), "libmca_"))
        return "use a build of that library without CUDA, or configure the MPI without it";
    if (str_compare(mpi_flavour_of_library(core->binary), "MPICH") == 0)
        return "for those nodes, build a second MPICH: configure with --without-cuda";
    if (name_matches(module_name(core), "libmpi.so.[0-9] libopen-pal.so.[0-9]"))
        return "use Open MPI 1.7.3 or later, which does not link the driver into its core libraries";
    return "build Open MPI's CUDA parts as plugins: configure with "
           "--enable-mca-dso=accelerator-cuda,btl-smcuda,rcache-gpusm,rcache-rgpusm";
}

static void report_core(Audit *audit, const Module *core, const Module *needer, const char *name)
{
    Arena *arena = audit->arena;
    if (is_allowed(audit, name))
        return;
    findings_add(
        audit, module_is_mca_core(needer) ? needer : core, needer->path,
        (Finding){.severity = SEVERITY_WARNING,
                  .cause = CAUSE_LIBRARY_NOT_FOUND,
                  .fails_at = STAGE_LOAD,
                  .message = "no MPI program will start on a node without CUDA",
                  .why = str_format(arena, "%s needs %s just to load", module_name(needer), name),
                  .when = "on login nodes and nodes without a GPU",
                  .fixes = manual_fixes(arena, how_to_load_without_cuda(core, needer))});
}

/* A CUDA runtime that is shipped in the tree is present on every node that has the tree. */
static bool is_absent_without_cuda(const Image *image, const char *name)
{
    const Module *library = image_find(image, name);
    return library_is_driver(name) ||
           (is_cuda_runtime_name(name) && !(library && library->is_in_tree));
}

static void check_core(Audit *audit, const Image *alone)
{
    if (!is_mpi(audit, alone->subject) && !module_is_mca_core(alone->subject))
        return;
    vec_each (member, &alone->members)
        vec_each (name, &member->module->binary->needed)
            if (is_absent_without_cuda(alone, *name) && !library_is_driver(member->module->path))
                report_core(audit, alone->subject, member->module, *name);
}

void runtimes_check(Audit *audit, const HostedImages *hosted_images)
{
    find_mpis(audit);
    vec_each (hosted, hosted_images)
        check_image(audit, hosted);
    vec_each (image, &audit->images)
        check_core(audit, *image);
}
