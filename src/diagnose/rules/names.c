/* With no definition to compare it with, a name and its user still show what is wrong. */
#include "diagnose/rules/rules.h"

#include "base/path.h"
#include "base/shell.h"
#include "diagnose/mca.h"

Conclusion rule_mixed_open_mpi(const Premises *premises, const Need *need)
{
    Arena *arena = premises->arena;
    const char *file = need->undef->file;
    if (premises->has_binaries || !file || need->undef->component || strstr(file, ".libs/") ||
        !name_matches(file_name_in_log(file), "libmpi*.so* libopen-*.so* liboshmem.so*") ||
        !name_matches(need->name.raw, "opal_* orte_* mca_base_*"))
        return NO_CONCLUSION;
    return (Conclusion){
        CAUSE_VERSION_MISMATCH, .why = "Open MPI's libraries come from different installations",
        .fix.text = str_format(
            arena, "put %s first in -L and LD_LIBRARY_PATH, and remove other releases from it",
            strchr(file, '/') ? shell_quote(arena, path_dir(arena, file)) : "its library folder"),
        .is_about_library = true};
}

/* Since GCC 5, plain std::string in a mangled name means that the old ABI was asked for. */
Conclusion rule_old_string_abi(const Premises *premises, const Need *need)
{
    if (premises->has_binaries || need->fails_at < STAGE_LOAD ||
        !str_starts(need->name.raw, "_Z") || !strstr(need->name.readable, "std::string"))
        return NO_CONCLUSION;
    return (Conclusion){
        CAUSE_CXX_ABI,
        .why = "it asks for the old std::string, as when the library has the C++11 ABI",
        .fix = {
            FIX_COMPILE_WITH, .words = strings_of(premises->arena, "-D_GLIBCXX_USE_CXX11_ABI=1"),
            .text =
                "rebuild it with -D_GLIBCXX_USE_CXX11_ABI=1, against the libraries that it runs with"}};
}

Conclusion rule_local_kernel_stub(const Premises *premises, const Need *need)
{
    const LoggedLink *link = premises->evidence->logged;
    if (!link || !need->name.is_template || need->library)
        return NO_CONCLUSION;
    bool is_local = link->has_local_stubs;
    vec_each (definition, need->alike)
        is_local |= !definition->is_usable && is_exact(need, definition);
    if (!is_local)
        return NO_CONCLUSION;
    return (Conclusion){
        CAUSE_HIDDEN_SYMBOL,
        .why = "since CUDA 13, nvcc keeps an instance of a kernel template to its own file",
        .fix = {FIX_COMPILE_WITH,
                .words = strings_of(premises->arena, "-static-global-template-stub=false"),
                .text = LOCAL_STUBS_ADVICE}};
}

/* A shared library that asks for a version has its provider loaded; so has a dlsym() on it. */
/* The libraries of one product are linked with each other, so none of them is ever left out. */
static bool is_part_of(Arena *arena, const char *path, const KnownLibrary *library)
{
    const char *name = input_library(arena, path);
    const KnownLibrary *own = name ? library_named(name) : NULL;
    return own == library || (own && !str_ends(path, ".a") && str_eq(own->title, library->title));
}

Conclusion rule_older_library(const Premises *premises, const Need *need)
{
    Arena *arena = premises->arena;
    const KnownLibrary *known = need->library;
    const UnresolvedSymbol *undef = need->undef;
    if (premises->has_binaries || !known || known->kind == LIBRARY_RUNTIME ||
        !is_used_by_library(need) || !(undef->version || is_part_of(arena, undef->file, known)))
        return NO_CONCLUSION;
    return (Conclusion){
        CAUSE_VERSION_MISMATCH,
        .why =
            str_format(arena, "the lib%s in use is older than the code that calls it", known->name),
        .fix.text =
            known->kind == LIBRARY_DRIVER
                ? "update the GPU driver, or build for the CUDA release that nvidia-smi names"
                : str_format(
                      arena,
                      "put the folder of the matching lib%s first in -L, -rpath-link and LD_LIBRARY_PATH",
                      known->name),
        .library = known->name, .is_about_library = true};
}

Conclusion rule_own_component(const Premises *premises, const Need *need)
{
    Arena *arena = premises->arena;
    const char *component = need->undef->component;
    if (!premises->evidence->logged || !component ||
        str_compare(mca_component_of_symbol(arena, need->name.raw), component) != 0)
        return NO_CONCLUSION;
    const int framework = (int)strcspn(component, "-");
    return (Conclusion){
        CAUSE_UNDEFINED_SYMBOL,
        .why =
            "the component's own code is missing: a source is not built, or an #if leaves it out",
        .fix.text = str_format(arena,
                               "look for the definition in mca/%.*s/%s, and add its source to the "
                               "Makefile.am there; or use a later release",
                               framework, component, component + framework + 1)};
}

Conclusion unless_excluded(const Premises *premises, const char *component, Conclusion conclusion)
{
    const LoggedLink *link = premises->evidence->logged;
    if (!conclusion.why || conclusion.severity != SEVERITY_ERROR || !component || !link ||
        !link->configuration || !advice_excludes(premises->arena, link->configuration, component))
        return conclusion;
    return (Conclusion){conclusion.cause,
                        conclusion.message,
                        "--enable-mca-no-build leaves it out, and something still refers to it",
                        conclusion.detail,
                        .fix.text =
                            "take it off that list, or remove what an earlier build left of it",
                        .symbol = conclusion.symbol};
}
