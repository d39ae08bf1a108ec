/* The definition exists, and the link does not reach it. */
#include "diagnose/rules.h"

#include "base/path.h"
#include "base/shell.h"

Verdict rule_unbuilt_source(const Inquiry *inquiry, const Need *need)
{
    const char *source = need->undef->unbuilt_source;
    if (!source)
        return NO_VERDICT;
    return (Verdict){
        CAUSE_MISSING_OBJECT,
        str_format(inquiry->arena, "%s defines " THEM ", but is not built or not linked", source),
        .fix = str_format(inquiry->arena, "compile %s, and add its object to %s", source,
                          is_used_by_library(need) ? user_name(need) : "the link")};
}

Verdict rule_device_link(const Inquiry *inquiry, const Need *need)
{
    (void)inquiry;
    if (!name_matches(need->name.readable,
                      "__cudaRegisterLinkedBinary* ___cudaRegisterLinkedBinary*") ||
        exact_definition(need, true))
        return NO_VERDICT;
    return (Verdict){
        CAUSE_MISSING_DEVICE_LINK,
        "relocatable device code (nvcc -dc or -rdc=true) reached the host linker with no device link",
        .fix =
            "run nvcc -dlink on those objects and archives, and link its output with -lcudadevrt; "
            "or link with nvcc",
        .other_fix =
            "in CMake, set CUDA_SEPARABLE_COMPILATION and CUDA_RESOLVE_DEVICE_SYMBOLS on the target"};
}

static Verdict order_verdict(const Inquiry *inquiry, const Need *need, const char *word)
{
    return (Verdict){
        CAUSE_LIBRARY_ORDER,
        str_format(inquiry->arena,
                   "%s defines " THEM ", but the linker has passed it before anything asks", word),
        .fix =
            str_format(inquiry->arena, "move %s after %s on the link line", word, user_name(need))};
}

Verdict rule_library_order(const Inquiry *inquiry, const Need *need)
{
    if (inquiry->evidence->fails_at >= STAGE_LOAD)
        return NO_VERDICT;
    const Definition *definition = exact_definition(need, true);
    if (!definition || definition->binary->kind == BINARY_OBJECT)
        return NO_VERDICT;
    Verdict verdict = order_verdict(inquiry, need, path_base(definition->binary->path));
    verdict.provider = definition->binary;
    return verdict;
}

static bool is_in_default_folder(const Binary *library)
{
    return name_matches(library->path, "/lib/lib* /lib64/lib* /usr/lib/lib* /usr/lib64/lib* "
                                       "/lib/*-linux-*/lib* /usr/lib/*-linux-*/lib*") &&
           !name_matches(library->path, "*-linux-*/*/* /usr/lib/lib*/*");
}

static const char *words_to_link(Arena *arena, const Binary *library, const char *name)
{
    if (!name)
        return shell_quote(arena, library->path);
    const char *flag = shell_quote(arena, str_format(arena, "-l%s", name));
    if (is_in_default_folder(library) || str_starts(library->path, "/usr/lib/gcc/"))
        return flag;
    return str_format(arena, "-L%s %s", shell_quote(arena, path_dir(arena, library->path)), flag);
}

static Verdict other_release(const Inquiry *inquiry, const Binary *provider, const char *name)
{
    Arena *arena = inquiry->arena;
    return (Verdict){
        CAUSE_VERSION_MISMATCH,
        str_format(arena, "the lib%s in use lacks " THEM "; %s is another release, and does not",
                   name, provider->path),
        .fix = str_format(arena, "use %s, or recompile against the headers of the lib%s in use",
                          provider->path, name),
        .provider = provider, .library = name};
}

/* Many libraries carry a copy of a well-known one. Its OWNER is the one to link. */
static const Definition *best_at_hand(Arena *arena, const Need *need, const KnownLibrary *owner)
{
    vec_each (other, need->alike)
        if (owner && !other->is_in_scope && is_exact(need, other) &&
            str_compare(library_name_of_file(arena, other->binary->path), owner->name) == 0)
            return other;
    return exact_definition(need, false);
}

Verdict rule_at_hand(const Inquiry *inquiry, const Need *need)
{
    Arena *arena = inquiry->arena;
    const KnownLibrary *known = need_library(need);
    const Definition *definition = best_at_hand(arena, need, known);
    if (!definition)
        return NO_VERDICT;
    const Binary *provider = definition->binary;
    const char *why = str_format(arena, "%s defines " THEM ", and is not linked", provider->path);
    if (provider->kind == BINARY_OBJECT)
        return (Verdict){CAUSE_MISSING_OBJECT, why, .provider = provider,
                         .fix =
                             str_format(arena, "add %s to %s", shell_quote(arena, provider->path),
                                        is_used_by_library(need) ? user_name(need) : "the link")};
    const char *name = library_name_of_file(arena, provider->path);
    if (name && strings_contain(&inquiry->linked, name))
        return other_release(inquiry, provider, name);
    const bool is_runtime =
        known && (known->kind == LIBRARY_RUNTIME || known->kind == LIBRARY_FOREIGN);
    return (Verdict){is_runtime ? CAUSE_MISSING_RUNTIME : CAUSE_MISSING_LIBRARY,
                     why,
                     .fix = fix_by_linking(inquiry, need, words_to_link(arena, provider, name)),
                     .other_fix = known ? known->advice : NULL,
                     .provider = provider,
                     .library = name};
}

static bool is_among(Arena *arena, const Binaries *binaries, const KnownLibrary *known)
{
    vec_each (binary, binaries) {
        const char *name = library_name_of_file(arena, (*binary)->path);
        if (name && library_named(name) == known)
            return true;
    }
    return false;
}

static const char *usual_words(Arena *arena, const KnownLibrary *known)
{
    const char *folder = known->kind == LIBRARY_TOOLKIT  ? "-L$CUDA_HOME/lib64 "
                         : known->kind == LIBRARY_DRIVER ? "-L$CUDA_HOME/lib64/stubs "
                                                         : "";
    return known->flag ? str_format(arena, "%s (or -l%s)", known->flag, known->name)
                       : str_format(arena, "%s-l%s", folder, known->name);
}

static Verdict older_runtime(const Inquiry *inquiry, const KnownLibrary *known)
{
    return (Verdict){
        CAUSE_VERSION_MISMATCH,
        str_format(inquiry->arena, "%s is linked, but in a release that lacks " THEM, known->title),
        .fix = "link with the compiler that built the objects, or rebuild them with this one"};
}

Verdict rule_known_library(const Inquiry *inquiry, const Need *need)
{
    Arena *arena = inquiry->arena;
    const Evidence *evidence = inquiry->evidence;
    const KnownLibrary *known = need_library(need);
    if (!known || known->kind == LIBRARY_FOREIGN)
        return NO_VERDICT;
    /* Where the library itself was read and lacks the name, the look of the name misleads. */
    if (is_among(arena, &evidence->in_scope, known))
        return known->kind == LIBRARY_RUNTIME ? older_runtime(inquiry, known) : NO_VERDICT;
    if (is_among(arena, &evidence->at_hand, known) ||
        (known->kind == LIBRARY_MPI && inquiry->mpi && str_eq(known->name, "mpi")))
        return NO_VERDICT;
    if (strings_contain(&inquiry->linked, known->name) && evidence->fails_at < STAGE_LOAD)
        return order_verdict(inquiry, need, str_format(arena, "-l%s", known->name));
    const char *by_flag = fix_by_linking(inquiry, need, usual_words(arena, known));
    const bool prefers_wrapper = known->kind == LIBRARY_MPI;
    return (Verdict){known->kind == LIBRARY_RUNTIME ? CAUSE_MISSING_RUNTIME : CAUSE_MISSING_LIBRARY,
                     str_format(arena, "lib%s (%s) defines " THEM ", and is not linked",
                                known->name, known->title),
                     .fix = prefers_wrapper ? known->advice : by_flag,
                     .other_fix = prefers_wrapper ? by_flag : known->advice,
                     .library = known->name};
}
