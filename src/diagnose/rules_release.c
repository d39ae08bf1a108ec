/* The definition belongs to another release, another MPI or another toolchain. */
#include "diagnose/history.h"
#include "diagnose/rules.h"

#include "base/path.h"

static const char *recompile(const Inquiry *inquiry, const Need *need, const char *how)
{
    return str_format(inquiry->arena, "recompile %s %s", user_source(inquiry, need, SITE_FILE),
                      how);
}

Verdict rule_version_node(const Inquiry *inquiry, const Need *need)
{
    Arena *arena = inquiry->arena;
    const char *version = need->undef->version;
    const Definition *other = NULL;
    if (!version)
        return NO_VERDICT;
    vec_each (definition, need->alike) {
        if (!definition->is_in_scope || !definition->is_usable || !is_exact(need, definition))
            continue;
        if (str_compare(version, definition->symbol->version) == 0)
            return NO_VERDICT;
        other = other ? other : definition;
    }
    /* At build time, a versioned name may merely come from a library that is not on the line. */
    const bool is_unlinked = inquiry->has_binaries
                                 ? exact_definition(need, false) != NULL
                                 : inquiry->evidence->fails_at < STAGE_LOAD && need_library(need) &&
                                       !name_matches(version, "GLIBC_* GLIBCXX_3.4.* CXXABI_1.3.*");
    if (!other && is_unlinked)
        return NO_VERDICT;
    return (Verdict){
        CAUSE_VERSION_MISMATCH,
        other
            ? str_format(arena, "%s defines " THEM ", but not at version %s", other->binary->path,
                         version)
            : str_format(arena, "the library in use does not have " THEM " at version %s", version),
        .fix = str_format(
            arena,
            "rebuild %s against the installed library, or use the release that it was built with",
            user_name(need)),
        .provider = other ? other->binary : NULL};
}

/* glibc has retired names as common as `step`, so this comes after every other explanation. */
Verdict rule_retired(const Inquiry *inquiry, const Need *need)
{
    vec_each (definition, need->alike)
        if (definition->is_in_scope && definition->symbol->is_old_version &&
            is_exact(need, definition) && !need->undef->version)
            return (Verdict){
                CAUSE_REMOVED_API,
                str_format(inquiry->arena,
                           "%s keeps " THEM " only for programs that were linked long ago",
                           definition->binary->path),
                .fix = str_format(inquiry->arena, "stop using %s in %s, or define it yourself",
                                  need->name.readable, user_source(inquiry, need, SITE_USE)),
                .provider = definition->binary};
    return NO_VERDICT;
}

Verdict rule_other_mpi(const Inquiry *inquiry, const Need *need)
{
    Arena *arena = inquiry->arena;
    const char *compiled = mpi_flavour_of_symbol(need->name.readable);
    const char *linked = inquiry->mpi ? mpi_flavour_of_library(inquiry->mpi) : NULL;
    /* Without binaries: had no MPI been linked, its functions would be left over too. */
    const bool differs = linked
                             ? compiled && !str_eq(compiled, linked)
                             : !inquiry->has_binaries && !strings_contain(&inquiry->absent, "mpi");
    /* An MPI's own component lacks these names for other reasons. */
    if (!compiled || !differs ||
        (!linked && (need->undef->component || api_change(need->name.readable))))
        return NO_VERDICT;
    const Definition *definition = exact_definition(need, false);
    return (Verdict){CAUSE_MPI_MISMATCH,
                     str_format(arena, "it was compiled with the mpi.h of %s, and %s", compiled,
                                linked ? str_format(arena, "%s is %s", inquiry->mpi->path, linked)
                                       : "gets the library of another MPI"),
                     .fix = str_format(arena, "%s %s, or recompile everything with the mpicc of %s",
                                       inquiry->evidence->fails_at >= STAGE_LOAD
                                           ? "run it with"
                                           : "link with the mpicc of",
                                       compiled, linked ? linked : "the other MPI"),
                     .provider = definition ? definition->binary : NULL};
}

Verdict rule_other_cxx_library(const Inquiry *inquiry, const Need *need)
{
    const KnownLibrary *known = need_library(need);
    if (!known || !str_among(known->name, "c++ stdc++") ||
        strings_contain(&inquiry->linked, known->name))
        return NO_VERDICT;
    const bool needs_llvm = str_eq(known->name, "c++");
    const char *other = needs_llvm ? "stdc++" : "c++";
    /* Without binaries: had no C++ runtime been linked, operator new would be left over too. */
    if (!strings_contain(&inquiry->linked, other) &&
        (inquiry->has_binaries || !needs_llvm || strings_contain(&inquiry->absent, other)))
        return NO_VERDICT;
    return (Verdict){
        CAUSE_CXX_ABI,
        str_format(inquiry->arena, "it was compiled for lib%s, and is linked with lib%s",
                   known->name, other),
        .fix = str_format(
            inquiry->arena,
            "use one C++ library throughout: recompile %s with -stdlib=lib%s, or link with clang++ -stdlib=lib%s",
            user_name(need), other, known->name),
        .library = known->name};
}

/* Since 10.1, nvcc ends each registration with a call that it did not make before. */
static bool is_from_old_nvcc(const Inquiry *inquiry, const Need *need)
{
    const Binary *user = referrer(inquiry, need);
    return binary_mentions(user, "__cudaRegisterFatBinary") &&
           !binary_mentions(user, "__cudaRegisterFatBinaryEnd");
}

static Verdict removed(const Inquiry *inquiry, const Need *need, const ApiChange *change)
{
    Arena *arena = inquiry->arena;
    const char *name = need->name.identifier;
    const char *fix = change->advice
                          ? change->advice
                          : str_format(arena, "replace %s with %s in %s", name, change->successor,
                                       user_source(inquiry, need, SITE_USE));
    if (change->kind == CHANGE_SDK_HELPER)
        return (Verdict){
            CAUSE_REMOVED_API,
            str_format(arena, "only %s had " THEM ", in a helper library that no toolkit ships",
                       change->release),
            .fix = fix};
    return (Verdict){CAUSE_REMOVED_API,
                     str_format(arena, "%s no longer has " THEM,
                                str_starts(change->release, "MPI") ? "MPI" : "CUDA"),
                     str_format(arena, "%s is gone since %s", name, change->release), .fix = fix};
}

static Verdict other_headers(const Inquiry *inquiry, const Need *need, const ApiChange *change)
{
    Arena *arena = inquiry->arena;
    const char *name = need->name.identifier, *successor = api_successor(arena, name);
    const Definition *definition = exact_definition(need, false);
    Verdict verdict = {CAUSE_VERSION_MISMATCH,
                       "it was compiled with one release of CUDA, and gets the runtime of another",
                       .provider = definition ? definition->binary : NULL};
    if (change->kind == CHANGE_ADDED) {
        verdict.detail = str_format(arena, "%s came after %s", name, change->release);
        verdict.fix =
            "use the runtime of the toolkit that compiled it: put that toolkit's library folder first";
        verdict.other_fix = recompile(inquiry, need, "with the toolkit whose runtime is used");
    } else {
        verdict.detail = str_format(arena, "%s is gone since %s", name, change->release);
        verdict.fix = recompile(
            inquiry, need,
            str_format(arena,
                       "with the headers and nvcc of the toolkit in use, so that it calls %s",
                       successor));
    }
    return verdict;
}

Verdict rule_api_change(const Inquiry *inquiry, const Need *need)
{
    const Spelling *name = &need->name;
    const ApiChange *change =
        str_eq(name->qualified, name->identifier) ? api_change(name->identifier) : NULL;
    if (!change)
        return NO_VERDICT;
    vec_each (definition, need->alike)
        if (definition->is_usable && str_eq(definition->name.qualified, name->qualified) &&
            (definition->is_in_scope || change->kind == CHANGE_SDK_HELPER))
            return NO_VERDICT;
    /* If the library is not linked at all, that comes first; its release may well have the name. */
    const KnownLibrary *known = library_of_symbol(name->identifier);
    if (known && !strings_contain(&inquiry->linked, known->name) &&
        (exact_definition(need, false) || (change->kind == CHANGE_ADDED && inquiry->has_binaries)))
        return NO_VERDICT;
    if (known && !inquiry->has_binaries &&
        (strings_contain(&inquiry->absent, known->name) || library_change(known->name)))
        return NO_VERDICT;
    if (change->kind == CHANGE_ADDED && name->linkage != LINKAGE_C)
        return NO_VERDICT;
    const bool recompiling_cures =
        change->kind == CHANGE_RENAMED || change->kind == CHANGE_ADDED ||
        (change->kind == CHANGE_OLD_LAUNCH && is_from_old_nvcc(inquiry, need));
    return recompiling_cures ? other_headers(inquiry, need, change)
                             : removed(inquiry, need, change);
}

Verdict rule_other_entry_point(const Inquiry *inquiry, const Need *need)
{
    const char *name = need->name.readable;
    const size_t length = unversioned_length(name, strlen(name));
    vec_each (definition, need->alike) {
        const char *other = definition->name.readable;
        if (!definition->is_in_scope || !definition->is_usable || str_eq(name, other) ||
            unversioned_length(other, strlen(other)) != length || strncmp(name, other, length) != 0)
            continue;
        const char *library = path_base(definition->binary->path);
        return (Verdict){
            CAUSE_VERSION_MISMATCH,
            str_format(inquiry->arena,
                       "it was compiled with the headers of another release than %s",
                       definition->binary->path),
            str_format(inquiry->arena, "%s has %s, not %s", library, other, name),
            .fix = recompile(inquiry, need,
                             str_format(inquiry->arena,
                                        "with the headers that belong to %s, so that it calls %s",
                                        library, other))};
    }
    return NO_VERDICT;
}

Verdict rule_foreign_runtime(const Inquiry *inquiry, const Need *need)
{
    const KnownLibrary *known = need_library(need);
    if (!known || known->kind != LIBRARY_FOREIGN)
        return NO_VERDICT;
    const bool is_msvc = str_eq(known->name, "msvcrt");
    return (Verdict){
        CAUSE_FOREIGN_OBJECT,
        str_format(inquiry->arena, "it was built by %s, and needs that toolchain's own runtime",
                   known->title),
        .fix =
            is_msvc
                ? str_format(
                      inquiry->arena,
                      "build %s as a DLL with extern \"C\" functions and link its import library, or link everything with MSVC",
                      user_name(need))
                : str_format(inquiry->arena, "link with %s, or rebuild %s with this compiler",
                             known->title, user_name(need)),
        .other_fix =
            is_msvc && name_matches(need->name.readable, "*security* __GS* *RTC_* __report*")
                ? recompile(
                      inquiry, need,
                      "with /GS- and without /RTC (clang: -fno-stack-protector), if it needs nothing else of MSVC")
                : NULL};
}
