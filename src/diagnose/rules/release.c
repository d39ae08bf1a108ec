/* The definition belongs to another release, another MPI or another toolchain. */
#include "diagnose/history.h"
#include "diagnose/rules/rules.h"

#include "base/path.h"

static const char *recompile(const Premises *premises, const Need *need, const char *how)
{
    return str_format(premises->arena, "recompile %s %s", user_source(premises, need, SITE_FILE),
                      how);
}

Conclusion rule_version_node(const Premises *premises, const Need *need)
{
    Arena *arena = premises->arena;
    const char *version = need->undef->version;
    const Definition *other = NULL;
    if (!version)
        return NO_CONCLUSION;
    vec_each (definition, need->alike) {
        if (!definition->is_in_scope || !definition->is_usable || !is_exact(need, definition))
            continue;
        if (str_compare(version, definition->symbol->version) == 0)
            return NO_CONCLUSION;
        other = other ? other : definition;
    }
    /* At build time, a versioned name may merely come from a library that is not on the line. */
    const bool is_unlinked = premises->has_binaries
                                 ? exact_definition(need, false) != NULL
                                 : need->fails_at < STAGE_LOAD && need->library &&
                                       !name_matches(version, "GLIBC_* GLIBCXX_3.4.* CXXABI_1.3.*");
    if (!other && is_unlinked)
        return NO_CONCLUSION;
    return (Conclusion){
        CAUSE_VERSION_MISMATCH,
        .why = other ? str_format(arena, "%s defines " THEM ", but not at version %s",
                                  other->binary->path, version)
                     : str_format(arena, "the library in use does not have " THEM " at version %s",
                                  version),
        .fix.text = str_format(
            arena,
            "rebuild %s against the installed library, or use the release that it was built with",
            user_name(need)),
        .provider = other ? other->binary : NULL};
}

/* glibc has retired names as common as `step`, so this comes after every other explanation. */
Conclusion rule_retired(const Premises *premises, const Need *need)
{
    vec_each (definition, need->alike)
        if (definition->is_in_scope && definition->symbol->is_old_version &&
            is_exact(need, definition) && !need->undef->version)
            return (Conclusion){
                CAUSE_REMOVED_API,
                .why = str_format(premises->arena,
                                  "%s keeps " THEM " only for programs that were linked long ago",
                                  definition->binary->path),
                .fix.text =
                    str_format(premises->arena, "stop using %s in %s, or define it yourself",
                               need->name.readable, user_source(premises, need, SITE_USE)),
                .provider = definition->binary};
    return NO_CONCLUSION;
}

Conclusion rule_other_mpi(const Premises *premises, const Need *need)
{
    Arena *arena = premises->arena;
    const char *compiled = mpi_flavour_of_symbol(need->name.readable);
    const char *linked = premises->mpi ? mpi_flavour_of_library(premises->mpi) : NULL;
    /* Without binaries: had no MPI been linked, its functions would be unresolved too. */
    const bool differs =
        linked ? compiled && !str_eq(compiled, linked)
               : !premises->has_binaries && !strings_contain(&premises->absent, "mpi");
    /* An MPI's own component lacks these names for other reasons. */
    if (!compiled || !differs ||
        (!linked && (need->undef->component || api_was_removed(need->history))))
        return NO_CONCLUSION;
    const Definition *definition = exact_definition(need, false);
    return (Conclusion){
        CAUSE_MPI_MISMATCH,
        .why = str_format(arena, "it was compiled with the mpi.h of %s, and %s", compiled,
                          linked ? str_format(arena, "%s is %s", premises->mpi->path, linked)
                                 : "gets the library of another MPI"),
        .fix = {definition ? FIX_REPLACE_INPUT : FIX_IN_WORDS,
                .name = premises->mpi ? premises->mpi->path : "-lmpi",
                .path = definition ? definition->binary->path : NULL,
                .text = str_format(arena, "%s %s, or recompile everything with the mpicc of %s",
                                   need->fails_at >= STAGE_LOAD ? "run it with"
                                                                : "link with the mpicc of",
                                   compiled, linked ? linked : "the other MPI")},
        .provider = definition ? definition->binary : NULL};
}

Conclusion rule_other_cxx_library(const Premises *premises, const Need *need)
{
    const KnownLibrary *known = need->library;
    if (!known || !str_among(known->name, "c++ stdc++") ||
        strings_contain(&premises->linked, known->name))
        return NO_CONCLUSION;
    const bool needs_llvm = str_eq(known->name, "c++");
    const char *other = needs_llvm ? "stdc++" : "c++";
    /* Without binaries: had no C++ runtime been linked, operator new would be unresolved too. */
    if (!strings_contain(&premises->linked, other) &&
        (premises->has_binaries || !needs_llvm || strings_contain(&premises->absent, other)))
        return NO_CONCLUSION;
    return (Conclusion){
        CAUSE_CXX_ABI,
        .why = str_format(premises->arena, "it was compiled for lib%s, and is linked with lib%s",
                          known->name, other),
        .fix.text = str_format(
            premises->arena,
            "use one C++ library throughout: recompile %s with -stdlib=lib%s, or link with clang++ -stdlib=lib%s",
            user_name(need), other, known->name),
        .library = known->name};
}

Conclusion rule_other_entry_point(const Premises *premises, const Need *need)
{
    const char *name = need->name.readable;
    const size_t length = unversioned_length(name, strlen(name));
    vec_each (definition, need->alike) {
        const char *other = definition->name.readable;
        if (!definition->is_in_scope || !definition->is_usable || str_eq(name, other) ||
            unversioned_length(other, strlen(other)) != length || strncmp(name, other, length) != 0)
            continue;
        const char *library = path_base(definition->binary->path);
        return (Conclusion){
            CAUSE_VERSION_MISMATCH,
            .why = str_format(premises->arena,
                              "it was compiled with the headers of another release than %s",
                              definition->binary->path),
            str_format(premises->arena, "%s has %s, not %s", library, other, name),
            .fix.text =
                recompile(premises, need,
                          str_format(premises->arena,
                                     "with the headers that belong to %s, so that it calls %s",
                                     library, other))};
    }
    return NO_CONCLUSION;
}

Conclusion rule_foreign_runtime(const Premises *premises, const Need *need)
{
    const KnownLibrary *known = need->library;
    if (!known || known->kind != LIBRARY_FOREIGN)
        return NO_CONCLUSION;
    if (known->advice) /* GCC's linker can take this runtime, if it is told to */
        return (Conclusion){CAUSE_MISSING_RUNTIME,
                            .why = str_format(premises->arena,
                                              "it was built by %s, whose runtime is not linked",
                                              known->title),
                            .fix.text = known->advice};
    const bool is_msvc = str_eq(known->name, "msvcrt");
    if (is_msvc && premises->evidence->logged && premises->evidence->logged->is_msvc)
        return (Conclusion){
            CAUSE_MISSING_RUNTIME, .why = "MSVC's own C runtime is not linked",
            .fix.text = "drop /NODEFAULTLIB, and compile everything with the same /MD or /MT"};
    return (Conclusion){
        CAUSE_FOREIGN_OBJECT,
        .why =
            str_format(premises->arena,
                       "it was built by %s, and needs that toolchain's own runtime", known->title),
        .fix.text =
            is_msvc
                ? str_format(
                      premises->arena,
                      "build %s as a DLL with extern \"C\" functions and link its import library, or link everything with MSVC",
                      user_name(need))
                : str_format(premises->arena, "link with %s, or rebuild %s with this compiler",
                             known->title, user_name(need)),
        .other_fix.text =
            is_msvc && name_matches(need->name.readable, "*security* __GS* *RTC_* __report*")
                ? recompile(
                      premises, need,
                      "with /GS- and without /RTC (clang: -fno-stack-protector), if it needs nothing else of MSVC")
                : NULL};
}
