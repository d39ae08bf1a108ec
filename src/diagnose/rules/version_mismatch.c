/*
 * Rules for a symbol that belongs to another version of a library, another MPI or another C++
 * library.
 */
#include "base/path.h"
#include "diagnose/rules/context.h"
#include "diagnose/rules/tables.h"

static Conclusion rule_symbol_version_mismatch(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const char *version = fault->undef->version;
    const Definition *other = NULL;
    vec_each (definition, fault->similar) {
        if (!definition->is_in_scope || !definition->is_usable || !is_exact(fault, definition))
            continue;
        if (str_compare(version, definition->symbol->version) == 0)
            return NO_CONCLUSION;
        other = other ? other : definition;
    }
    /* At build time, a versioned name may simply come from a library that is not linked. */
    const bool is_unlinked =
        context->has_binaries
            ? exact_definition(fault, false) != NULL
            : fault->fails_at < STAGE_LOAD && fault->library && !is_system_version(version);
    if (!other && is_unlinked)
        return NO_CONCLUSION;
    return (Conclusion){
        CAUSE_VERSION_MISMATCH,
        .why = other ? str_format(arena, "%s defines %s, but not at version %s",
                                  other->binary->path, fault->them, version)
                     : str_format(arena, "the library in use does not have %s at version %s",
                                  fault->them, version),
        .fix.text = str_format(
            arena,
            "rebuild %s against the installed library, or use the release that it was built with",
            referrer_name(fault)),
        .provider = other ? other->binary : NULL};
}

/* glibc has retired names as common as `step`, so this rule has a weak basis. */
static Conclusion rule_only_compat_symbol(const RuleContext *context, const Fault *fault)
{
    vec_each (definition, fault->similar)
        if (definition->is_in_scope && definition->symbol->is_old_version &&
            is_exact(fault, definition) && !fault->undef->version)
            return (Conclusion){
                CAUSE_REMOVED_API,
                .why = str_format(
                    context->arena,
                    "%s keeps %s only for programs that were linked with an older release",
                    definition->binary->path, fault->them),
                .fix.text =
                    str_format(context->arena, "stop using %s in %s, or define it yourself",
                               fault->name.readable, referrer_source(context, fault, SITE_USE)),
                .provider = definition->binary};
    return NO_CONCLUSION;
}

static Conclusion rule_compiled_for_other_mpi(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const char *compiled = mpi_flavour_of_symbol(fault->name.readable);
    const char *linked = context->mpi ? mpi_flavour_of_library(context->mpi) : NULL;
    /* Without binaries: if no MPI were linked, its functions would be unresolved too. */
    const bool differs =
        linked ? compiled && !str_eq(compiled, linked)
               : !context->has_binaries && !strings_contain(&context->unlinked, "mpi");
    /* In an MPI's own component, these names are unresolved for other reasons. */
    if (!compiled || !differs ||
        (!linked && (fault->undef->component || api_was_removed(fault->history))))
        return NO_CONCLUSION;
    const Definition *definition = exact_definition(fault, false);
    return (Conclusion){
        CAUSE_MPI_MISMATCH,
        .why = str_format(arena, "it was compiled with the mpi.h of %s, and %s", compiled,
                          linked ? str_format(arena, "%s is %s", context->mpi->path, linked)
                                 : "gets the library of another MPI, or of another release"),
        .fix = {definition ? FIX_REPLACE_INPUT : FIX_MANUAL,
                .name = context->mpi ? context->mpi->path : "-lmpi",
                .path = definition ? definition->binary->path : NULL,
                .text = str_format(
                    arena, "%s %s, or recompile everything with the mpicc of %s",
                    fault->fails_at >= STAGE_LOAD ? "run it with" : "link with the mpicc of",
                    linked ? compiled
                           : str_format(arena, "the %s that it was built with", compiled),
                    linked ? linked : "the MPI in use")},
        .provider = definition ? definition->binary : NULL};
}

static Conclusion rule_compiled_for_other_cxx_library(const RuleContext *context,
                                                      const Fault *fault)
{
    const KnownLibrary *known = fault->library;
    if (!str_among(known->name, "c++ stdc++") || exact_definition(fault, true) ||
        strings_contain(&context->linked, known->name))
        return NO_CONCLUSION;
    const bool needs_llvm = str_eq(known->name, "c++");
    const char *other = needs_llvm ? "stdc++" : "c++";
    /* Without binaries: if no C++ runtime were linked, operator new would be unresolved too. */
    if (!strings_contain(&context->linked, other) &&
        (context->has_binaries || !needs_llvm || strings_contain(&context->unlinked, other)))
        return NO_CONCLUSION;
    return (Conclusion){
        CAUSE_CXX_ABI,
        .why = str_format(context->arena, "it was compiled for lib%s, and is linked with lib%s",
                          known->name, other),
        .fix.text = str_format(
            context->arena,
            "use one C++ library throughout: recompile %s with -stdlib=lib%s, or link with clang++ -stdlib=lib%s",
            referrer_name(fault), other, known->name),
        .library = known->name};
}

static Conclusion rule_entry_point_mismatch(const RuleContext *context, const Fault *fault)
{
    const char *name = fault->name.readable;
    const size_t length = unversioned_length(name, strlen(name));
    vec_each (definition, fault->similar) {
        const char *other = definition->name.readable;
        if (!definition->is_in_scope || !definition->is_usable || str_eq(name, other) ||
            unversioned_length(other, strlen(other)) != length || strncmp(name, other, length) != 0)
            continue;
        const char *library = path_base(definition->binary->path);
        return (Conclusion){
            CAUSE_VERSION_MISMATCH,
            .why = str_format(context->arena,
                              "it was compiled with headers that do not match the release of %s",
                              definition->binary->path),
            str_format(context->arena, "%s has %s, not %s", library, other, name),
            .fix.text =
                str_format(context->arena,
                           "recompile %s with the headers that belong to %s, so that it calls %s",
                           referrer_source(context, fault, SITE_FILE), library, other)};
    }
    return NO_CONCLUSION;
}

static const Rule rules[] = {
    RULE(UNDEFINED, rule_compiled_for_other_mpi, RESERVED_NAME, ALWAYS),
    RULE(UNDEFINED, rule_symbol_version_mismatch, VERSION, HAS_VERSION),
    RULE(UNDEFINED, rule_compiled_for_other_cxx_library, LINKED_FILE, OF_KNOWN_LIBRARY),
    RULE(UNDEFINED, rule_entry_point_mismatch, ABI_VARIANT, WITH_BINARIES),
    RULE(UNDEFINED, rule_only_compat_symbol, HEURISTIC, WITH_BINARIES),
};

const RuleTable version_mismatch_rules = RULE_TABLE(rules);
