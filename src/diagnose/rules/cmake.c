/*
 * The rule for a library that CMake did not find, which leaves NAME-NOTFOUND or an unknown target
 * in its place.
 */
#include "diagnose/rules/context.h"
#include "diagnose/rules/tables.h"

/* Returns "cublas" for CUDA_cublas_LIBRARY, CUDA_CUBLAS_LIBRARIES, CUBLAS_LIB or CUDA::cublas. */
static const char *library_meant(Arena *arena, const char *name)
{
    const char *scope = strstr(name, "::"), *lib = strstr(name, "_LIB");
    const char *start = scope ? scope + 2 : name,
               *end = lib && lib > start ? lib : strchr(start, '\0');
    if (str_starts(start, "CUDA_") && end > start + strlen("CUDA_"))
        start += strlen("CUDA_");
    char *meant = str_slice(arena, start, (size_t)(end - start));
    if (library_change(meant) || library_named(meant))
        return meant;
    meant = str_lower(arena, meant);
    return str_among(meant, "cuda_driver driver")         ? "cuda"
           : str_eq(meant, "nvml")                        ? "nvidia-ml"
           : str_among(meant, "nvtoolsext libnvtoolsext") ? "nvToolsExt"
                                                          : meant;
}

static const char *how_to_find(Arena *arena, const char *name, const KnownLibrary *known,
                               bool is_target)
{
    if (is_target)
        return str_format(
            arena,
            "call find_package(%s REQUIRED) before the target is used, in that directory or above it; "
            "if you already do, install the library, or a CMake that knows it",
            str_starts(name, "CUDA::") ? "CUDAToolkit"
                                       : str_slice(arena, name, strcspn(name, ":")));
    if (known && known->kind == LIBRARY_DRIVER)
        return str_format(arena, "run cmake again with -D%s=$CUDA_HOME/lib64/stubs/lib%s.so", name,
                          known->name);
    return str_format(
        arena,
        "install the library that it refers to, and run cmake again with its prefix in "
        "CMAKE_PREFIX_PATH, or with -D%s=FILE",
        name);
}

static Conclusion rule_library_not_found_by_cmake(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const char *name = str_replace(arena, fault->subject, "-NOTFOUND", "");
    name += str_starts(name, "-l") ? strlen("-l") : 0;
    const char *meant = library_meant(arena, name);
    const bool is_target = strstr(name, "::") != NULL;
    const char *message = str_format(arena, "CMake does not find %s", name);
    const ApiChange *change = library_change(meant);
    if (change)
        return (Conclusion){
            CAUSE_REMOVED_API,
            message,
            str_format(arena, "lib%s was removed in %s", meant, change->release),
            .fix =
                str_eq(meant, "nvToolsExt")
                    ? (Fix){FIX_REPLACE_INPUT,
                            .name = is_target ? name : str_format(arena, "${%s}", name),
                            .words = strings_of(arena, "CUDA::nvtx3"),
                            .text =
                                "link CUDA::nvtx3 (CMake 3.25 or later) in its place, and include <nvtx3/nvToolsExt.h>"}
                    : (Fix){.text = change->advice},
            .other_fix.text =
                "if it is CMake's own module or a package's that asks for it, update that",
            .cuda_before = str_after(change->release, "CUDA ")};
    const KnownLibrary *known = library_named(meant);
    return (Conclusion){
        CAUSE_SEARCH_PATH, message,
        is_target ? "no find_package has made that target"
        : known && known->kind == LIBRARY_DRIVER
            ? "that library comes with the GPU driver; without one, link with the toolkit's stub"
            : "its search failed, and left NOTFOUND in the variable",
        .fix.text = how_to_find(arena, name, known, is_target), .library = meant};
}

static const Rule rules[] = {
    RULE(NOT_FOUND_BY_CMAKE, rule_library_not_found_by_cmake, DEFAULT, ALWAYS),
};

const RuleTable cmake_rules = RULE_TABLE(rules);
