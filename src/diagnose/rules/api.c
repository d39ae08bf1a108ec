/*
 * Rules for a name that the library or headers in use do not have, because it was added in a later
 * version or removed in an earlier one. history.c knows which versions have each name.
 */
#include "base/path.h"
#include "diagnose/messages/compile_errors.h"
#include "diagnose/rules/context.h"
#include "diagnose/rules/installed.h"
#include "diagnose/rules/library_in_use.h"
#include "diagnose/rules/logged_files.h"
#include "diagnose/rules/tables.h"

/* Returns the CUDA version in use, or NULL if it is unknown or HISTORY is for another product. */
static const char *release_in_use(const RuleContext *context, const ApiHistory *history)
{
    if (!str_eq(history->product, "CUDA"))
        return NULL;
    vec_each (binary, &context->evidence->in_scope) {
        const char *version =
            (*binary)->soname ? str_after((*binary)->soname, "libcudart.so.") : NULL;
        if (version) /* every CUDA 11 runtime has the soname of 11.0 */
            return str_eq(version, "11.0") ? "11" : version;
    }
    return context->evidence->cuda_release;
}

static const char *library_title(Arena *arena, const ApiHistory *history)
{
    const KnownLibrary *known = library_named(history->library);
    return known ? str_format(arena, "lib%s (%s)", known->name, known->title) : history->product;
}

/* Returns RELEASE if it is a CUDA version, and NULL otherwise. */
static const char *if_cuda_release(const ApiHistory *history, const char *release)
{
    return *release && str_eq(history->product, "CUDA") ? release : NULL;
}

/* NAME is spelled as in api_changes.c. */
static Fix fix_by_porting(Arena *arena, const char *name, const char *source)
{
    const ApiChange *change = api_change(name);
    Fix fix = fix_in_source(arena, source, api_porting_advice(arena, name, source));
    fix.kind = change && change->rewrite.example ? FIX_PORT_SOURCE : FIX_MANUAL;
    fix.name = name;
    return fix;
}

static Conclusion removed_from_library(const RuleContext *context, const Fault *fault,
                                       const char *name, const ApiHistory *history,
                                       const char *source)
{
    Arena *arena = context->arena;
    const char *product = history->product;
    return (Conclusion){
        CAUSE_REMOVED_API,
        .why = str_format(arena, "%s no longer has %s", library_title(arena, history),
                          str_eq(fault->them, "both") ? "either" : fault->them),
        api_history_text(arena, name, history),
        .fix = fix_by_porting(arena, name, source),
        .other_fix.text =
            str_eq(product, "MPI")
                ? "or use an Open MPI that was configured with --enable-mpi1-compatibility"
                : str_format(arena, "or use a later release of that source, or %s %s", product,
                             history->last),
        .cuda_from = if_cuda_release(history, history->first),
        .cuda_before = if_cuda_release(history, history->after)};
}

static Conclusion sdk_helper(const RuleContext *context, const Fault *fault,
                             const ApiChange *change)
{
    return (Conclusion){CAUSE_REMOVED_API,
                        .why =
                            str_format(context->arena,
                                       "only %s had %s, in a helper library that no toolkit ships",
                                       change->release, fault->them),
                        .fix.text = change->advice};
}

static Conclusion other_entry_point(const RuleContext *context, const Fault *fault,
                                    const ApiHistory *history)
{
    Arena *arena = context->arena;
    const char *name = fault->name.identifier, *successor = api_successor(arena, name);
    const bool may_be_older =
        api_was_added(history) && !api_is_gone_from(history, release_in_use(context, history));
    return (Conclusion){
        CAUSE_VERSION_MISMATCH,
        .why = str_format(arena, "the %s in use is %s than the headers that it was compiled with",
                          library_title(arena, history), may_be_older ? "older or newer" : "newer"),
        api_history_text(arena, name, history),
        .fix.text = str_format(arena, "recompile %s with the headers of the %s in use%s%s",
                               referrer_source(context, fault, SITE_FILE), history->product,
                               successor ? ", so that it calls " : "", successor ? successor : ""),
        .library = history->library};
}

static const char *how_to_get(const RuleContext *context, const Fault *fault,
                              const ApiHistory *history)
{
    Arena *arena = context->arena;
    const ApiHistory *const *newest = map_get(&context->newest_needed, history->library);
    const char *release = newest ? (*newest)->first : history->first;
    const char *wanted = str_format(arena, "%s %s or later", history->product, release);
    const KnownLibrary *known = library_named(history->library);
    if (str_eq(history->product, "glibc"))
        return str_format(arena, "use a system, container or sysroot with %s", wanted);
    if (fault->fails_at < STAGE_LOAD)
        return str_format(
            arena,
            "link the lib%s of %s: put its directory first with -L; -Wl,--trace shows which one is used",
            history->library, wanted);
    if (known && known->kind == LIBRARY_DRIVER)
        return str_format(arena, "update the GPU driver, to one for which nvidia-smi names %s",
                          wanted);
    return str_format(
        arena,
        "put the directory with the lib%s of %s first in LD_LIBRARY_PATH; ldd shows which one is loaded",
        history->library, wanted);
}

static Conclusion library_too_old(const RuleContext *context, const Fault *fault,
                                  const ApiHistory *history)
{
    Arena *arena = context->arena;
    ApiHistory addition = *history;
    *addition.after = '\0'; /* a later removal is irrelevant here */
    const LibraryInUse copy = library_in_use(context, fault, history->library);
    const char *since = api_history_text(arena, fault->name.qualified, &addition);
    const bool may_be_unlinked = !context->has_binaries && library_named(history->library) &&
                                 !strings_contain(&context->linked, history->library);
    return (Conclusion){
        CAUSE_VERSION_MISMATCH,
        .why = str_format(arena, "the %s in use is older than the code that calls it",
                          library_title(arena, history)),
        since,
        copy.path ? strings_of(arena, copy.text) : (Strings){0},
        .fix.text = how_to_get(context, fault, history),
        .other_fix.text =
            str_format(arena, "or recompile %s against the %s in use%s",
                       referrer_source(context, fault, SITE_FILE), history->product,
                       may_be_unlinked ? str_format(arena, "; if it is not linked at all, add -l%s",
                                                    history->library)
                                       : ""),
        .library = history->library,
        .is_about_library = true};
}

/* Since CUDA 10.1, nvcc ends each registration with __cudaRegisterFatBinaryEnd. */
static bool is_from_old_nvcc(const RuleContext *context, const Fault *fault)
{
    const Binary *referrer = referrer_binary(context, fault);
    return binary_mentions(referrer, "__cudaRegisterFatBinary") &&
           !binary_mentions(referrer, "__cudaRegisterFatBinaryEnd");
}

/*
 * Returns whether the library KNOWN appears to be linked. If it were not, its older names would be
 * unresolved too. That argument fails for the driver and NPP, where a program may call only new
 * functions.
 */
static bool seems_linked(const RuleContext *context, const Fault *fault, const KnownLibrary *known)
{
    const LoggedLink *link = context->evidence->logged;
    if (!known)
        return true;
    if (strings_contain(&context->linked, known->name))
        return !known_library_too_early(context, fault);
    if (context->has_binaries)
        return false;
    if (known->kind == LIBRARY_DRIVER || str_starts(known->name, "npp"))
        return is_installed(context, fault->undef->file);
    return is_used_by_library(fault) || !link || !link->has_command;
}

static bool has_usable_definition(const Fault *fault, const ApiChange *change)
{
    vec_each (definition, fault->similar)
        if (definition->is_usable && str_eq(definition->name.qualified, fault->name.qualified) &&
            (definition->is_in_scope || (change && change->kind == CHANGE_SDK_HELPER)))
            return true;
    return false;
}

/* If the library is not linked, that is the fault to report: its version may have the name. */
static bool is_not_linked(const RuleContext *context, const Fault *fault, const KnownLibrary *known)
{
    if (!known)
        return false;
    if (!context->has_binaries)
        return strings_contain(&context->unlinked, known->name) ||
               str_eq(known->name, "nvToolsExt");
    return !strings_contain(&context->linked, known->name) && exact_definition(fault, false);
}

/* Returns whether the name is missing because it is newer than the library, and not removed. */
static bool is_too_new(const RuleContext *context, const Fault *fault, const ApiHistory *history)
{
    /* If the version node is a soname, that soname was found, and no name is removed within one. */
    const char *version = fault->undef->version;
    return !api_was_removed(history) ||
           api_is_newer_than(history, release_in_use(context, history)) ||
           (api_was_added(history) && version && strstr(version, ".so."));
}

static Conclusion by_history(const RuleContext *context, const Fault *fault,
                             const ApiHistory *history)
{
    const char *name = fault->name.qualified;
    const ApiChange *change = api_change(name);
    const KnownLibrary *known = library_named(history->library);
    if (is_not_linked(context, fault, known))
        return NO_CONCLUSION;
    if (is_too_new(context, fault, history))
        return seems_linked(context, fault, known) ? library_too_old(context, fault, history)
                                                   : NO_CONCLUSION;
    if (!context->has_binaries && str_starts(history->library, "npp") &&
        !seems_linked(context, fault, known))
        return NO_CONCLUSION;
    if (api_is_entry_point(name) ||
        (change && change->kind == CHANGE_OLD_LAUNCH && is_from_old_nvcc(context, fault)))
        return other_entry_point(context, fault, history);
    Conclusion conclusion = removed_from_library(context, fault, name, history,
                                                 referrer_source(context, fault, SITE_USE));
    /* The loader reports only the first undefined symbol, so the library may be missing too. */
    if (known && !context->has_binaries && fault->fails_at >= STAGE_LOAD &&
        !fault->undef->version) {
        conclusion.why =
            str_format(context->arena, "%s, or that library is not linked at all", conclusion.why);
        vec_push(context->arena, &conclusion.more_details,
                 str_format(context->arena, "if ldd shows no lib%s for %s, link it with -l%s",
                            known->name, referrer_name(fault), known->name));
    }
    return conclusion;
}

/* A deprecated name counts as removed if removed names of the same library are unresolved too. */
static Conclusion removed_with_deprecated(const RuleContext *context, const Fault *fault)
{
    const char *name = fault->name.qualified;
    const ApiHistory *const *other =
        fault->library ? map_get(&context->outdated, fault->library->name) : NULL;
    if (!other || is_not_linked(context, fault, fault->library))
        return NO_CONCLUSION;
    Conclusion conclusion = removed_from_library(context, fault, name, *other,
                                                 referrer_source(context, fault, SITE_USE));
    conclusion.detail = str_format(
        context->arena, "%s is deprecated, and was left out together with those names", name);
    return conclusion;
}

static Conclusion rule_symbol_added_or_removed(const RuleContext *context, const Fault *fault)
{
    const ApiChange *change = api_change(fault->name.qualified);
    const ApiHistory *history = fault->history;
    if (has_usable_definition(fault, change))
        return NO_CONCLUSION;
    if (change && change->kind == CHANGE_SDK_HELPER)
        return sdk_helper(context, fault, change);
    if (change && change->kind == CHANGE_DEPRECATED)
        return removed_with_deprecated(context, fault);
    if (!api_was_added(history) && !api_was_removed(history))
        return NO_CONCLUSION;
    Conclusion conclusion = by_history(context, fault, history);
    const Definition *other = exact_definition(fault, false);
    if (conclusion.why && conclusion.cause == CAUSE_VERSION_MISMATCH && other) {
        conclusion.provider = other->binary;
        conclusion.other_fix =
            (Fix){FIX_REPLACE_INPUT, .name = str_format(context->arena, "-l%s", history->library),
                  .path = other->binary->path,
                  .text = str_format(context->arena, "or use %s, which has %s", other->binary->path,
                                     fault->them)};
    }
    return conclusion;
}

static const char *source_of(Arena *arena, const Fault *fault)
{
    if (!fault->file)
        return "the source";
    return fault->line ? str_format(arena, "%s:%u", fault->file, fault->line) : fault->file;
}

static Conclusion older_headers(Arena *arena, const char *name, const ApiHistory *history)
{
    return (Conclusion){
        CAUSE_VERSION_MISMATCH,
        .why = str_format(arena, "the headers of %s in use are older than the source",
                          history->product),
        api_history_text(arena, name, history),
        .fix.text = str_format(
            arena, "build with %s %s or later; if you have it, put its include directory first",
            history->product, history->first),
        .other_fix.text = "or use an earlier release of that source",
        .cuda_from = if_cuda_release(history, history->first)};
}

static Conclusion headers_of_other_release(Arena *arena, const char *product)
{
    return (Conclusion){
        CAUSE_VERSION_MISMATCH,
        .why = str_format(arena, "the source was not written for the installed release of %s",
                          product),
        .fix.text = str_format(
            arena,
            "build with the release of %s that the source was written for, or use a later release of the source",
            product)};
}

static Conclusion as_compile_error(Arena *arena, const Fault *fault, Conclusion conclusion)
{
    if (!conclusion.why)
        return conclusion;
    conclusion.message =
        str_format(arena, "%s will not compile", fault->file ? path_base(fault->file) : "a source");
    conclusion.key = str_format(arena, "%s\n%s", conclusion.message, conclusion.why);
    conclusion.symbol = fault->subject;
    return conclusion;
}

static Conclusion rule_declaration_added_or_removed(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const char *name = fault->subject, *product = product_by_prefix(name);
    const ApiHistory *history = api_history(name);
    Conclusion conclusion = {0};
    if (api_was_removed(history) && !api_is_newer_than(history, release_in_use(context, history)))
        conclusion = removed_from_library(context, fault, name, history, source_of(arena, fault));
    else if (api_was_added(history))
        conclusion = older_headers(arena, name, history);
    else if (product)
        conclusion = headers_of_other_release(arena, product);
    return as_compile_error(arena, fault, conclusion);
}

typedef enum { HEADERS_UNKNOWN, HEADERS_OLDER, HEADERS_NEWER } HeadersAge;

/*
 * Returns whether the headers are from before or after the change of parameters. If their version
 * is unknown, "too few" or "too many" arguments in the message decides.
 */
static HeadersAge age_of_headers(const RuleContext *context, const Fault *fault,
                                 const ApiHistory *history, const char *function)
{
    const char *release = release_in_use(context, history), *count = fault->diagnostic->other;
    if (release)
        return api_is_newer_than(history, release) ? HEADERS_OLDER : HEADERS_NEWER;
    if (!count)
        return HEADERS_UNKNOWN;
    return str_eq(count, "many") == api_has_lost_parameters(function) ? HEADERS_NEWER
                                                                      : HEADERS_OLDER;
}

static Conclusion rule_changed_parameters(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const char *name = fault->subject, *function = str_format(arena, "%s()", name);
    const ApiHistory *history = api_signature_history(name, strlen(name));
    if (!history)
        return NO_CONCLUSION;
    const char *form = str_format(arena, "the current signature of %s", name),
               *product = history->product;
    const HeadersAge age = age_of_headers(context, fault, history, function);
    if (age == HEADERS_OLDER)
        return as_compile_error(arena, fault, older_headers(arena, form, history));
    const char *older =
        str_format(arena, "or build with %s %s or earlier, or use a later release of that source",
                   product, history->before);
    return as_compile_error(
        arena, fault,
        (Conclusion){
            CAUSE_REMOVED_API,
            .why =
                str_format(arena, "%s has changed the parameters of %s", product,
                           str_among(fault->names, "them both") ? "these functions" : fault->names),
            api_history_text(arena, form, history),
            .fix = fix_by_porting(arena, function, source_of(arena, fault)),
            .other_fix.text =
                age == HEADERS_NEWER
                    ? older
                    : str_format(
                          arena,
                          "%s; if it already uses the current signature, build with %s %s or later",
                          older, product, history->first),
            .cuda_before = if_cuda_release(history, history->first)});
}

static Conclusion rule_removed_header(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const char *name = str_format(arena, "<%s>", fault->subject);
    const ApiChange *change = api_change(name);
    if (!change)
        return NO_CONCLUSION;
    Conclusion conclusion =
        change->kind == CHANGE_SDK_HELPER
            ? sdk_helper(context, fault, change)
            : removed_from_library(context, fault, name, &change->history, source_of(arena, fault));
    conclusion = as_compile_error(arena, fault, conclusion);
    conclusion.symbol = NULL;
    conclusion.why = change->kind == CHANGE_SDK_HELPER
                         ? str_format(arena, "only %s had %s", change->release, fault->subject)
                         : conclusion.detail;
    conclusion.detail = NULL;
    return conclusion;
}

static const Rule rules[] = {
    RULE(UNDEFINED, rule_symbol_added_or_removed, RELEASES, ALWAYS),
    RULE(UNDECLARED, rule_declaration_added_or_removed, RELEASES, ALWAYS),
    RULE(ARGUMENTS, rule_changed_parameters, RELEASES, ALWAYS),
    RULE(NO_HEADER, rule_removed_header, RELEASES, ALWAYS),
};

const RuleTable api_rules = RULE_TABLE(rules);
