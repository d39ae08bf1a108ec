/*
 * Rules for a symbol that has no definition in the evidence, but is named like those of a library
 * in libraries.c.
 */
#include "diagnose/rules/context.h"
#include "diagnose/rules/library_search.h"
#include "diagnose/rules/logged_files.h"
#include "diagnose/rules/tables.h"

static Conclusion rule_other_compilers_runtime(const RuleContext *context, const Fault *fault)
{
    const KnownLibrary *known = fault->library;
    if (known->kind != LIBRARY_FOREIGN)
        return NO_CONCLUSION;
    if (known->advice) /* GCC's linker can link this runtime, given the right flags */
        return (Conclusion){CAUSE_MISSING_RUNTIME,
                            .why = str_format(context->arena,
                                              "it was built by %s, whose runtime is not linked",
                                              known->title),
                            .fix.text = known->advice};
    const bool is_msvc = str_eq(known->name, "msvcrt");
    if (is_msvc && context->evidence->logged && context->evidence->logged->is_msvc)
        return (Conclusion){
            CAUSE_MISSING_RUNTIME, .why = "MSVC's own C runtime is not linked",
            .fix.text = "drop /NODEFAULTLIB, and compile everything with the same /MD or /MT"};
    return (Conclusion){
        CAUSE_FOREIGN_OBJECT,
        .why =
            str_format(context->arena, "it was built by %s, and needs that toolchain's own runtime",
                       known->title),
        .fix.text =
            is_msvc
                ? str_format(
                      context->arena,
                      "build %s as a DLL with extern \"C\" functions and link its import library, or link everything with MSVC",
                      referrer_name(fault))
                : str_format(context->arena, "link with %s, or rebuild %s with this compiler",
                             known->title, referrer_name(fault)),
        .other_fix.text =
            is_msvc && name_matches(fault->name.readable, "*security* __GS* *RTC_* __report*")
                ? str_format(
                      context->arena,
                      "recompile %s with /GS- and without /RTC (clang: -fno-stack-protector), if it needs nothing else of MSVC",
                      referrer_source(context, fault, SITE_FILE))
                : NULL};
}

/* Returns whether a log shows the symbol's library on the command line of the failed link. */
static bool is_on_logged_line(const RuleContext *context, const Fault *fault)
{
    const LoggedLink *link = context->evidence->logged;
    return link && link->has_command && fault->fails_at < STAGE_LOAD &&
           strings_contain(&context->linked, fault->library->name);
}

static Conclusion rule_linked_library_lacks_symbol(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const KnownLibrary *owner = fault->library;
    if (owner->kind == LIBRARY_FOREIGN || !is_on_logged_line(context, fault))
        return NO_CONCLUSION;
    const char *early = known_library_too_early(context, fault);
    if (early)
        return logged_too_early(context, &(Strings){&early, 1, 0}, caller_position(context, fault),
                                library_out_of_order(context, fault, early).why);
    if (context->evidence->logged->has_msvc_objects && strchr(fault->name.raw, '@'))
        return (Conclusion){
            CAUSE_WRONG_ARCHITECTURE,
            .why = "names with @ are those of 32-bit Windows, and CUDA's libraries are 64-bit",
            .fix.text = "build with a 64-bit compiler"};
    return (Conclusion){
        CAUSE_VERSION_MISMATCH,
        .why = str_format(
            arena,
            "lib%s is linked, so the copy that the linker found does not match the release of the headers",
            owner->name),
        .fix.text = str_format(
            arena,
            "put the directory of the lib%s that matches the headers first with -L; -Wl,--trace shows which one is used",
            owner->name)};
}

/*
 * Returns whether PATH belongs to the same product as LIBRARY. A product's libraries are linked
 * with each other, so one of them cannot simply be missing.
 */
static bool is_part_of(Arena *arena, const char *path, const KnownLibrary *library)
{
    const KnownLibrary *own = library_named(input_library(arena, path));
    return own == library || (own && !str_ends(path, ".a") && str_eq(own->title, library->title));
}

/*
 * Returns whether the referring file is always linked with LIBRARY, as an MPI is with its network
 * libraries, and mpi4py with its MPI.
 */
static bool is_built_on(const Fault *fault, const KnownLibrary *library)
{
    return name_matches(referrer_name(fault),
                        "libmpi.so* libmpich.so* libopen-*.so* libprrte.so* liboshmem.so*")
               ? str_among(library->name, "ucp uct ucs ucm ucc pmix fabric") &&
                     !strstr(fault->undef->file, ".libs/")
               : library->kind == LIBRARY_MPI && strstr(fault->undef->file, "/mpi4py/");
}

/*
 * Returns whether the symbol's library is certainly loaded, although no binary shows it. For
 * example, a shared library with a versioned reference depends on the library with that version.
 */
static bool must_be_loaded(const RuleContext *context, const Fault *fault)
{
    const UnresolvedSymbol *undef = fault->undef;
    const KnownLibrary *known = fault->library;
    return !context->has_binaries && known->kind != LIBRARY_RUNTIME && is_used_by_library(fault) &&
           (undef->version || is_part_of(context->arena, undef->file, known) ||
            is_built_on(fault, known));
}

static Conclusion rule_loaded_library_too_old(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const KnownLibrary *known = fault->library;
    if (known->kind == LIBRARY_FOREIGN || is_on_logged_line(context, fault) ||
        !must_be_loaded(context, fault))
        return NO_CONCLUSION;
    return (Conclusion){
        CAUSE_VERSION_MISMATCH,
        .why = str_format(arena, "the lib%s in use is older than the code that calls it%s",
                          known->name,
                          known->kind == LIBRARY_MPI ? ", or belongs to another MPI" : ""),
        .fix.text =
            known->kind == LIBRARY_DRIVER
                ? "update the GPU driver, or build for the CUDA release that nvidia-smi names"
                : str_format(
                      arena,
                      "put the directory of the matching lib%s first in -L, -rpath-link and LD_LIBRARY_PATH",
                      known->name),
        .library = known->name, .is_about_library = true};
}

static bool is_among(Arena *arena, const Binaries *binaries, const KnownLibrary *known)
{
    vec_each (binary, binaries)
        if (library_named(library_name_of_file(arena, (*binary)->path)) == known)
            return true;
    return false;
}

/* The library's file was not found, so the fix names the directory that it is usually in. */
static Fix usual_fix(Arena *arena, const Fault *fault, const KnownLibrary *known)
{
    const char *folder = usual_folder(known);
    const char *flag = str_format(arena, "-l%s", known->name);
    const char *usual = known->flag ? str_format(arena, "%s (or %s)", known->flag, flag)
                        : folder    ? str_format(arena, "-L%s %s", folder, flag)
                                    : flag;
    Fix fix =
        fix_by_linking(fault, known->name, strings_of(arena, known->flag ? known->flag : flag));
    fix.text = fix.target.name
                   ? str_format(arena, "relink %s with %s", fix.target.name, usual)
                   : str_format(arena, "add %s to the link line, after the objects", usual);
    return fix;
}

static bool may_need_newer_driver(const Fault *fault)
{
    return fault->library->kind == LIBRARY_DRIVER && fault->fails_at >= STAGE_LOAD &&
           api_was_added(fault->history);
}

/* Returns the second fix, which covers a library that is linked but lacks the name; or NULL. */
static const char *advice_if_linked(Arena *arena, const Fault *fault, const KnownLibrary *known)
{
    if (known->advice)
        return known->advice;
    if (api_was_removed(fault->history))
        return str_format(arena, "with %s %s or later: %s", fault->history->product,
                          fault->history->after,
                          api_porting_advice(arena, fault->name.qualified, "the source"));
    return may_need_newer_driver(fault) ? "if ldd shows that it is linked, update the GPU driver"
                                        : NULL;
}

static Conclusion older_runtime(const RuleContext *context, const Fault *fault)
{
    const KnownLibrary *known = fault->library;
    return (Conclusion){
        CAUSE_VERSION_MISMATCH,
        .why = str_format(context->arena, "%s is linked, but in a release that lacks %s",
                          known->title, fault->them),
        .fix.text = "link with the compiler that built the objects, or rebuild them with this one"};
}

static Conclusion unlinked_under_msvc(Arena *arena, const KnownLibrary *known,
                                      Conclusion conclusion)
{
    const char *name = str_eq(known->name, "nvidia-ml") ? "nvml" : known->name;
    conclusion.other_fix = (Fix){0};
    conclusion.fix = (Fix){
        FIX_LINK_LIBRARY, .name = known->name,
        .text =
            known->kind == LIBRARY_MPI
                ? "add msmpi.lib (Intel MPI: impi.lib) to the linker's inputs, for the same platform"
                : str_format(
                      arena,
                      "add %s.lib to the linker's inputs (MinGW: -l%s), from $(CUDA_PATH)\\lib\\x64",
                      name, name)};
    return conclusion;
}

static Conclusion rule_known_library_not_linked(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const Evidence *evidence = context->evidence;
    const KnownLibrary *known = fault->library;
    if (known->kind == LIBRARY_FOREIGN || is_on_logged_line(context, fault) ||
        must_be_loaded(context, fault))
        return NO_CONCLUSION;
    /* If the library itself was read and lacks the name, the name's pattern is misleading. */
    if (is_among(arena, &evidence->in_scope, known))
        return known->kind == LIBRARY_RUNTIME ? older_runtime(context, fault) : NO_CONCLUSION;
    if (is_among(arena, &evidence->out_of_scope, known) ||
        (known->kind == LIBRARY_MPI && context->mpi && str_eq(known->name, "mpi")))
        return NO_CONCLUSION;
    if (strings_contain(&context->linked, known->name) && fault->fails_at < STAGE_LOAD)
        return library_out_of_order(context, fault, str_format(arena, "-l%s", known->name));
    const Fix by_flag = usual_fix(arena, fault, known);
    const Fix advice = {.text = advice_if_linked(arena, fault, known)};
    const bool prefers_wrapper = known->kind == LIBRARY_MPI;
    const Conclusion conclusion = {
        known->kind == LIBRARY_RUNTIME ? CAUSE_MISSING_RUNTIME : CAUSE_MISSING_LIBRARY,
        .why = str_format(arena, "lib%s (%s) defines %s, and is not linked%s", known->name,
                          known->title, fault->them,
                          may_need_newer_driver(fault) ? ", or is too old" : ""),
        api_history_text(arena, fault->name.qualified, fault->history),
        .fix = prefers_wrapper ? advice : by_flag,
        .other_fix = prefers_wrapper ? by_flag : advice,
        .library = known->name};
    return evidence->logged && evidence->logged->is_msvc && known->kind <= LIBRARY_MPI
               ? unlinked_under_msvc(arena, known, conclusion)
               : conclusion;
}

static const Rule rules[] = {
    RULE(UNDEFINED, rule_other_compilers_runtime, NAME, OF_KNOWN_LIBRARY),
    RULE(UNDEFINED, rule_linked_library_lacks_symbol, NAME,
         OF_KNOWN_LIBRARY | WITH_LOG | WHEN_BUILDING),
    RULE(UNDEFINED, rule_loaded_library_too_old, NAME, OF_KNOWN_LIBRARY | USED_BY_LIBRARY),
    RULE(UNDEFINED, rule_known_library_not_linked, NAME, OF_KNOWN_LIBRARY),
};

const RuleTable known_library_rules = RULE_TABLE(rules);
