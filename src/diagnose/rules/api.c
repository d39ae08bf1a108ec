/* The library is the right one, in a release that lacks the name. history.c knows which have it. */
#include "diagnose/history.h"
#include "diagnose/messages/compile_errors.h"
#include "diagnose/rules/rules.h"

#include "base/path.h"

/* The file that the link or the process has for -lNAME, or NULL. */
static const char *copy_in_use(const Premises *premises, const char *name)
{
    const Evidence *evidence = premises->evidence;
    vec_each (binary, &evidence->in_scope)
        if (str_compare(library_name_of_file(premises->arena, (*binary)->path), name) == 0)
            return (*binary)->path;
    for (size_t i = 0; evidence->logged && i < evidence->logged->loaded.len; i++)
        if (str_compare(input_library(premises->arena, evidence->logged->loaded.at[i]), name) == 0)
            return evidence->logged->loaded.at[i];
    return NULL;
}

/* As api_is_newer_than() takes it. */
static const char *release_in_use(const Premises *premises, const ApiHistory *history)
{
    if (!str_eq(history->product, "CUDA"))
        return NULL;
    vec_each (binary, &premises->evidence->in_scope) {
        const char *version =
            (*binary)->soname ? str_after((*binary)->soname, "libcudart.so.") : NULL;
        if (version) /* all of CUDA 11 has the soname of 11.0 */
            return str_eq(version, "11.0") ? "11" : version;
    }
    return premises->evidence->cuda_release;
}

static const char *library_title(Arena *arena, const ApiHistory *history)
{
    const KnownLibrary *known = library_named(history->library);
    return known ? str_format(arena, "lib%s (%s)", known->name, known->title) : history->product;
}

/* RELEASE, if it is one of CUDA's; else NULL. */
static const char *of_cuda(const ApiHistory *history, const char *release)
{
    return *release && str_eq(history->product, "CUDA") ? release : NULL;
}

static Conclusion removed(const Premises *premises, const char *name, const ApiHistory *history,
                          const char *source)
{
    Arena *arena = premises->arena;
    const char *product = history->product;
    return (Conclusion){
        CAUSE_REMOVED_API,
        .why = str_format(arena, "%s no longer has " THEM, library_title(arena, history)),
        api_history_text(arena, name, history),
        .fix = fix_in_source(arena, source, api_porting_advice(arena, name, source)),
        .other_fix.text =
            str_eq(product, "MPI")
                ? "or use an Open MPI that was configured with --enable-mpi1-compatibility"
                : str_format(arena, "or use a later release of that source, or %s %s", product,
                             history->last),
        .cuda_from = of_cuda(history, history->first),
        .cuda_before = of_cuda(history, history->after)};
}

static Conclusion sdk_helper(const Premises *premises, const ApiChange *change)
{
    return (Conclusion){CAUSE_REMOVED_API,
                        .why = str_format(premises->arena,
                                          "only %s had " THEM
                                          ", in a helper library that no toolkit ships",
                                          change->release),
                        .fix.text = change->advice};
}

static Conclusion other_entry_point(const Premises *premises, const Need *need,
                                    const ApiHistory *history)
{
    Arena *arena = premises->arena;
    const char *name = need->name.identifier, *successor = api_successor(arena, name);
    const bool may_be_older =
        api_was_added(history) && !api_is_gone_from(history, release_in_use(premises, history));
    return (Conclusion){
        CAUSE_VERSION_MISMATCH,
        .why = str_format(arena, "the %s in use is %s than the headers that it was compiled with",
                          library_title(arena, history), may_be_older ? "older or newer" : "newer"),
        api_history_text(arena, name, history),
        .fix.text = str_format(arena, "recompile %s with the headers of the %s in use%s%s",
                               user_source(premises, need, SITE_FILE), history->product,
                               successor ? ", so that it calls " : "", successor ? successor : ""),
        .library = history->library};
}

static const char *how_to_get(const Premises *premises, const Need *need, const ApiHistory *history)
{
    Arena *arena = premises->arena;
    const ApiHistory *const *newest = map_get(&premises->newest_needed, history->library);
    const char *release = newest ? (*newest)->first : history->first;
    const char *wanted = str_format(arena, "%s %s or later", history->product, release);
    const KnownLibrary *known = library_named(history->library);
    if (str_eq(history->product, "glibc"))
        return str_format(arena, "use a system, container or sysroot with %s", wanted);
    if (need->fails_at < STAGE_LOAD)
        return str_format(
            arena,
            "link the lib%s of %s: put its folder first with -L; -Wl,--trace shows which one is used",
            history->library, wanted);
    if (known && known->kind == LIBRARY_DRIVER)
        return str_format(arena, "update the GPU driver, to one for which nvidia-smi names %s",
                          wanted);
    return str_format(
        arena,
        "put the folder with the lib%s of %s first in LD_LIBRARY_PATH; ldd shows which one is loaded",
        history->library, wanted);
}

static Conclusion too_old(const Premises *premises, const Need *need, const ApiHistory *history)
{
    Arena *arena = premises->arena;
    ApiHistory addition = *history;
    *addition.after = '\0'; /* what became of it later is beside the point */
    const char *copy = copy_in_use(premises, history->library);
    const char *since = api_history_text(arena, need->name.qualified, &addition);
    const bool may_be_unlinked = !premises->has_binaries && library_named(history->library) &&
                                 !strings_contain(&premises->linked, history->library);
    return (Conclusion){
        CAUSE_VERSION_MISMATCH,
        .why = str_format(arena, "the %s in use is older than the code that calls it",
                          library_title(arena, history)),
        copy ? str_format(arena, "%s" NEXT_DETAIL "the one in use is %s", since, copy) : since,
        .fix.text = how_to_get(premises, need, history),
        .other_fix.text =
            str_format(arena, "or recompile %s against the %s in use%s",
                       user_source(premises, need, SITE_FILE), history->product,
                       may_be_unlinked ? str_format(arena, "; if it is not linked at all, add -l%s",
                                                    history->library)
                                       : ""),
        .library = history->library,
        .is_about_library = true};
}

/* Since 10.1, nvcc ends each registration with a call that it did not make before. */
static bool is_from_old_nvcc(const Premises *premises, const Need *need)
{
    const Binary *user = referrer(premises, need);
    return binary_mentions(user, "__cudaRegisterFatBinary") &&
           !binary_mentions(user, "__cudaRegisterFatBinaryEnd");
}

/*
 * Whether the library is there, as far as can be told. Were it not, its old names would be missing
 * too; but a program may well call the driver or NPP for nothing but a new one.
 */
static bool seems_linked(const Premises *premises, const Need *need, const KnownLibrary *known)
{
    const LoggedLink *link = premises->evidence->logged;
    if (!known)
        return true;
    if (strings_contain(&premises->linked, known->name))
        return rule_logged_library(premises, need).cause != CAUSE_LIBRARY_ORDER;
    if (premises->has_binaries)
        return false;
    if (known->kind == LIBRARY_DRIVER || str_starts(known->name, "npp"))
        return is_installed(premises, need->undef->file);
    return is_used_by_library(need) || !link || !link->has_command;
}

static bool is_defined_after_all(const Need *need, const ApiChange *change)
{
    vec_each (definition, need->alike)
        if (definition->is_usable && str_eq(definition->name.qualified, need->name.qualified) &&
            (definition->is_in_scope || (change && change->kind == CHANGE_SDK_HELPER)))
            return true;
    return false;
}

/* If so, that comes first: its release may well have the name. */
static bool is_not_linked(const Premises *premises, const Need *need, const KnownLibrary *known)
{
    if (!known)
        return false;
    if (!premises->has_binaries)
        return strings_contain(&premises->absent, known->name) || str_eq(known->name, "nvToolsExt");
    return !strings_contain(&premises->linked, known->name) && exact_definition(need, false);
}

static bool is_too_new(const Premises *premises, const Need *need, const ApiHistory *history)
{
    /* A version that is a soname was found, and a library drops nothing under one soname. */
    const char *version = need->undef->version;
    return !api_was_removed(history) ||
           api_is_newer_than(history, release_in_use(premises, history)) ||
           (api_was_added(history) && version && strstr(version, ".so."));
}

static Conclusion by_history(const Premises *premises, const Need *need, const ApiHistory *history)
{
    const char *name = need->name.qualified;
    const ApiChange *change = api_change(name);
    const KnownLibrary *known = library_named(history->library);
    if (is_not_linked(premises, need, known))
        return NO_CONCLUSION;
    if (is_too_new(premises, need, history))
        return seems_linked(premises, need, known) ? too_old(premises, need, history)
                                                   : NO_CONCLUSION;
    if (!premises->has_binaries && str_starts(history->library, "npp") &&
        !seems_linked(premises, need, known))
        return NO_CONCLUSION;
    if (api_is_entry_point(name) ||
        (change && change->kind == CHANGE_OLD_LAUNCH && is_from_old_nvcc(premises, need)))
        return other_entry_point(premises, need, history);
    return removed(premises, name, history, user_source(premises, need, SITE_USE));
}

/* It went with the removed names that are missing beside it. */
static Conclusion deprecated(const Premises *premises, const Need *need)
{
    const char *name = need->name.qualified;
    const ApiHistory *const *other =
        need->library ? map_get(&premises->outdated, need->library->name) : NULL;
    if (!other || is_not_linked(premises, need, need->library))
        return NO_CONCLUSION;
    Conclusion conclusion = removed(premises, name, *other, user_source(premises, need, SITE_USE));
    conclusion.detail =
        str_format(premises->arena, "%s is deprecated, and left out with those", name);
    return conclusion;
}

Conclusion rule_api_change(const Premises *premises, const Need *need)
{
    const ApiChange *change = api_change(need->name.qualified);
    const ApiHistory *history = need->history;
    if (is_defined_after_all(need, change))
        return NO_CONCLUSION;
    if (change && change->kind == CHANGE_SDK_HELPER)
        return sdk_helper(premises, change);
    if (change && change->kind == CHANGE_DEPRECATED)
        return deprecated(premises, need);
    if (!api_was_added(history) && !api_was_removed(history))
        return NO_CONCLUSION;
    Conclusion conclusion = by_history(premises, need, history);
    const Definition *other = exact_definition(need, false);
    if (conclusion.why && conclusion.cause == CAUSE_VERSION_MISMATCH && other) {
        conclusion.provider = other->binary;
        conclusion.other_fix = (Fix){
            FIX_REPLACE_INPUT, .name = str_format(premises->arena, "-l%s", history->library),
            .path = other->binary->path,
            .text = str_format(premises->arena, "or use %s, which has " THEM, other->binary->path)};
    }
    return conclusion;
}

static const char *source_of(Arena *arena, const Diagnostic *diagnostic)
{
    if (!diagnostic->file)
        return "the source";
    return diagnostic->line ? str_format(arena, "%s:%u", diagnostic->file, diagnostic->line)
                            : diagnostic->file;
}

static Conclusion older_headers(Arena *arena, const char *name, const ApiHistory *history)
{
    return (Conclusion){
        CAUSE_VERSION_MISMATCH,
        .why = str_format(arena, "the headers of %s in use are older than the source",
                          history->product),
        api_history_text(arena, name, history),
        .fix.text = str_format(
            arena, "build with %s %s or later; if you have it, put its include folder first",
            history->product, history->first),
        .other_fix.text = "or use an earlier release of that source",
        .cuda_from = of_cuda(history, history->first)};
}

static Conclusion unknown_to_headers(Arena *arena, const char *product)
{
    return (Conclusion){
        CAUSE_VERSION_MISMATCH,
        .why = str_format(arena,
                          "the source was written for another release of %s than the installed one",
                          product),
        .fix.text = str_format(
            arena, "build with the %s of the source's time, or use a later release of the source",
            product)};
}

static Conclusion about_source(Arena *arena, const Diagnostic *diagnostic, Conclusion conclusion)
{
    if (!conclusion.why)
        return conclusion;
    conclusion.message = str_format(arena, "%s will not compile",
                                    diagnostic->file ? path_base(diagnostic->file) : "a source");
    conclusion.key = str_format(arena, "%s\n%s", conclusion.message, conclusion.why);
    conclusion.symbol = diagnostic->subject;
    return conclusion;
}

Conclusion rule_for_undeclared(const Premises *premises, const Diagnostic *diagnostic)
{
    Arena *arena = premises->arena;
    const char *name = diagnostic->subject, *product = product_by_look(name);
    const ApiHistory *history = api_history(name);
    Conclusion conclusion = {0};
    if (api_was_removed(history) && !api_is_newer_than(history, release_in_use(premises, history)))
        conclusion = removed(premises, name, history, source_of(arena, diagnostic));
    else if (api_was_added(history))
        conclusion = older_headers(arena, name, history);
    else if (product)
        conclusion = unknown_to_headers(arena, product);
    return about_source(arena, diagnostic, conclusion);
}

Conclusion rule_for_arguments(const Premises *premises, const Diagnostic *diagnostic)
{
    Arena *arena = premises->arena;
    const char *name = diagnostic->subject, *source = source_of(arena, diagnostic);
    const ApiHistory *history = api_signature_history(name, strlen(name));
    if (!history)
        return NO_CONCLUSION;
    const char *form = str_format(arena, "the present form of %s", name);
    const char *release = release_in_use(premises, history);
    if (api_is_newer_than(history, release))
        return about_source(arena, diagnostic, older_headers(arena, form, history));
    return about_source(
        arena, diagnostic,
        (Conclusion){
            CAUSE_REMOVED_API,
            .why = str_format(arena, "%s has changed the parameters of " NAMES, history->product),
            api_history_text(arena, form, history),
            .fix = fix_in_source(
                arena, source, api_porting_advice(arena, str_format(arena, "%s()", name), source)),
            .other_fix.text =
                release
                    ? NULL
                    : str_format(
                          arena,
                          "if the source has the present form already, build with %s %s or later",
                          history->product, history->first),
            .cuda_before = of_cuda(history, history->first)});
}
