/* The definition exists, and the link does not reach it. */
#include "diagnose/rules/rules.h"

#include "base/path.h"
#include "base/shell.h"

/* A device link names each object's code by a hash of its source. */
static bool has_stale_device_link(const Premises *premises, const Need *need)
{
    return premises->has_stale_device_link &&
           name_matches(need->name.readable, "__fatbinwrap_* __cudaRegisterLinkedBinary*");
}

Conclusion rule_device_link(const Premises *premises, const Need *need)
{
    if (name_matches(need->name.readable, "__hip_fatbin* __hip_gpubin_handle*"))
        return (Conclusion){
            CAUSE_MISSING_DEVICE_LINK,
            .why =
                "relocatable device code (-fgpu-rdc) reached the host linker with no device link",
            .fix.text = "link with hipcc or clang++, and -fgpu-rdc --hip-link --offload-arch=GPU",
            .other_fix.text =
                "or compile without -fgpu-rdc, if no device code calls into another file"};
    if (has_stale_device_link(premises, need) && !need->library && !exact_definition(need, true) &&
        !exact_definition(need, false))
        return (Conclusion){
            CAUSE_MISSING_DEVICE_LINK,
            .why =
                "the device link was made from other objects than this link has, as when one was compiled again",
            .fix =
                {FIX_ADD_DEVICE_LINK,
                 .text =
                     "run nvcc -dlink again on the present objects, and link all of them with its new output"},
            .other_fix.text = "make the device link depend on each of its objects"};
    if (!name_matches(need->name.readable,
                      "__cudaRegisterLinkedBinary* ___cudaRegisterLinkedBinary*") ||
        exact_definition(need, true))
        return NO_CONCLUSION;
    return (Conclusion){
        CAUSE_MISSING_DEVICE_LINK,
        .why =
            "relocatable device code (nvcc -dc or -rdc=true) reached the host linker with no device link",
        .fix = {.kind = FIX_ADD_DEVICE_LINK},
        .other_fix = {
            FIX_SET_PROPERTY, .name = "CUDA_RESOLVE_DEVICE_SYMBOLS", .value = "ON",
            .text =
                "in CMake, set CUDA_SEPARABLE_COMPILATION and CUDA_RESOLVE_DEVICE_SYMBOLS on the target"}};
}

static Conclusion out_of_order(const Premises *premises, const Need *need, const char *word)
{
    return (Conclusion){CAUSE_LIBRARY_ORDER,
                        .why = str_format(premises->arena,
                                          "%s defines " THEM
                                          ", but the linker has passed it before anything asks",
                                          word),
                        .fix = {FIX_MOVE_LIBRARY, .name = word,
                                .value = need->undef->file ? user_name(need) : NULL}};
}

Conclusion rule_library_order(const Premises *premises, const Need *need)
{
    if (need->fails_at >= STAGE_LOAD)
        return NO_CONCLUSION;
    const Definition *definition = exact_definition(need, true);
    if (!definition || definition->binary->kind == BINARY_OBJECT)
        return NO_CONCLUSION;
    Conclusion conclusion = out_of_order(premises, need, path_base(definition->binary->path));
    conclusion.provider = definition->binary;
    conclusion.fix.path = definition->binary->path;
    return conclusion;
}

static bool is_in_default_folder(const Binary *library)
{
    return name_matches(library->path, "/lib/lib* /lib64/lib* /usr/lib/lib* /usr/lib64/lib* "
                                       "/lib/*-linux-*/lib* /usr/lib/*-linux-*/lib*") &&
           !name_matches(library->path, "*-linux-*/*/* /usr/lib/lib*/*");
}

static Strings words_to_link(Arena *arena, const Binary *library, const char *name)
{
    if (!name)
        return strings_of(arena, library->path);
    const char *flag = str_format(arena, "-l%s", name);
    if (is_in_default_folder(library) || str_starts(library->path, "/usr/lib/gcc/"))
        return strings_of(arena, flag);
    return strings_of(arena, str_format(arena, "-L%s", path_dir(arena, library->path)), flag);
}

static Conclusion other_release(const Premises *premises, const Binary *provider, const char *name)
{
    Arena *arena = premises->arena;
    return (Conclusion){
        CAUSE_VERSION_MISMATCH,
        .why = str_format(arena,
                          "the lib%s in use lacks " THEM "; %s is another release, and does not",
                          name, provider->path),
        .fix = {FIX_REPLACE_INPUT, .name = str_format(arena, "-l%s", name), .path = provider->path,
                .words = strings_of(arena, provider->path),
                .text = str_format(arena,
                                   "use %s, or recompile against the headers of the lib%s in use",
                                   provider->path, name)},
        .provider = provider, .library = name};
}

/* The user asks for the provider's soname already, and is given another file of that name. */
static Conclusion other_copy(const Premises *premises, const Binary *user, const Binary *provider)
{
    Arena *arena = premises->arena;
    const char *dir = path_dir(arena, provider->path), *real = path_real(arena, dir);
    const char *run_path = user->runpath ? user->runpath : user->rpath;
    dir = shell_quote(arena, real ? real : dir);
    return (Conclusion){
        CAUSE_VERSION_MISMATCH,
        .why = str_format(
            arena, "%s is linked with %s, and the copy that is found lacks " THEM "; %s does not",
            path_base(user->path), provider->soname, provider->path),
        run_path ? str_format(arena, "its run path is %s", run_path) : NULL,
        .fix.text =
            run_path
                ? str_format(
                      arena,
                      "put %s first in the run path of %s, or update the copy that it leads to",
                      dir, path_base(user->path))
                : str_format(
                      arena,
                      "put %s first in LD_LIBRARY_PATH, for the link and to run it, or remove the other copy",
                      dir),
        .is_about_library = true};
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

static const char *other_way(Arena *arena, const Need *need, const KnownLibrary *known)
{
    if (need->fails_at < STAGE_LOAD && is_used_by_library(need))
        return str_format(arena, "or link %s itself with that, so that its users need not",
                          user_name(need));
    return known ? known->advice : NULL;
}

Conclusion rule_at_hand(const Premises *premises, const Need *need)
{
    Arena *arena = premises->arena;
    const KnownLibrary *known = need->library;
    const Definition *definition = best_at_hand(arena, need, known);
    if (!definition)
        return NO_CONCLUSION;
    const Binary *provider = definition->binary;
    const char *why = str_format(arena, "%s defines " THEM ", and is not linked", provider->path);
    if (provider->kind == BINARY_OBJECT)
        return (Conclusion){
            CAUSE_MISSING_OBJECT, .why = why, .provider = provider,
            .fix = {FIX_ADD_OBJECT, .path = provider->path,
                    .target.name = is_used_by_library(need) ? user_name(need) : NULL}};
    const Binary *user = referrer(premises, need);
    if (user && provider->soname && need->fails_at < STAGE_LOAD &&
        strings_contain(&user->needed, provider->soname))
        return other_copy(premises, user, provider);
    const char *name = library_name_of_file(arena, provider->path);
    if (name && strings_contain(&premises->linked, name))
        return other_release(premises, provider, name);
    const bool is_runtime =
        known && (known->kind == LIBRARY_RUNTIME || known->kind == LIBRARY_FOREIGN);
    Fix fix = fix_by_linking(need, name, words_to_link(arena, provider, name));
    fix.path = provider->path;
    return (Conclusion){is_runtime ? CAUSE_MISSING_RUNTIME : CAUSE_MISSING_LIBRARY,
                        .why = why,
                        .fix = fix,
                        .other_fix.text = other_way(arena, need, known),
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

/* With no file to name, the sentence gives the folder that the library is usually in. */
static Fix usual_fix(Arena *arena, const Need *need, const KnownLibrary *known)
{
    const char *folder = known->kind == LIBRARY_TOOLKIT  ? "-L$CUDA_HOME/lib64 "
                         : known->kind == LIBRARY_DRIVER ? "-L$CUDA_HOME/lib64/stubs "
                                                         : "";
    const char *flag = str_format(arena, "-l%s", known->name);
    const char *usual = known->flag ? str_format(arena, "%s (or %s)", known->flag, flag)
                                    : str_format(arena, "%s%s", folder, flag);
    Fix fix =
        fix_by_linking(need, known->name, strings_of(arena, known->flag ? known->flag : flag));
    fix.text = fix.target.name
                   ? str_format(arena, "relink %s with %s", fix.target.name, usual)
                   : str_format(arena, "add %s to the link line, after the objects", usual);
    return fix;
}

/* The library may be linked, in a release that lacks the name. */
static const char *if_linked_after_all(Arena *arena, const Need *need, const KnownLibrary *known)
{
    if (known->advice)
        return known->advice;
    if (api_was_removed(need->history))
        return str_format(arena, "with %s %s or later: %s", need->history->product,
                          need->history->after,
                          api_porting_advice(arena, need->name.qualified, "the source"));
    return known->kind == LIBRARY_DRIVER && need->fails_at >= STAGE_LOAD &&
                   api_was_added(need->history)
               ? "if ldd shows that it is linked, update the GPU driver"
               : NULL;
}

static Conclusion older_runtime(const Premises *premises, const KnownLibrary *known)
{
    return (Conclusion){
        CAUSE_VERSION_MISMATCH,
        .why = str_format(premises->arena, "%s is linked, but in a release that lacks " THEM,
                          known->title),
        .fix.text = "link with the compiler that built the objects, or rebuild them with this one"};
}

static Conclusion unlinked_under_msvc(Arena *arena, const KnownLibrary *known,
                                      Conclusion conclusion)
{
    conclusion.other_fix = (Fix){0};
    conclusion.fix = (Fix){
        FIX_LINK_LIBRARY, .name = known->name,
        .text =
            known->kind == LIBRARY_MPI
                ? "add msmpi.lib (Intel MPI: impi.lib) to the linker's inputs, for the same platform"
                : str_format(
                      arena,
                      "add %s.lib to the linker's inputs (MinGW: -l%s), from $(CUDA_PATH)\\lib\\x64",
                      known->name, known->name)};
    return conclusion;
}

Conclusion rule_known_library(const Premises *premises, const Need *need)
{
    Arena *arena = premises->arena;
    const Evidence *evidence = premises->evidence;
    const KnownLibrary *known = need->library;
    if (!known || known->kind == LIBRARY_FOREIGN)
        return NO_CONCLUSION;
    /* Where the library itself was read and lacks the name, the look of the name misleads. */
    if (is_among(arena, &evidence->in_scope, known))
        return known->kind == LIBRARY_RUNTIME ? older_runtime(premises, known) : NO_CONCLUSION;
    if (is_among(arena, &evidence->at_hand, known) ||
        (known->kind == LIBRARY_MPI && premises->mpi && str_eq(known->name, "mpi")))
        return NO_CONCLUSION;
    if (strings_contain(&premises->linked, known->name) && need->fails_at < STAGE_LOAD)
        return out_of_order(premises, need, str_format(arena, "-l%s", known->name));
    const Fix by_flag = usual_fix(arena, need, known);
    const Fix advice = {.text = if_linked_after_all(arena, need, known)};
    const bool prefers_wrapper = known->kind == LIBRARY_MPI;
    const Conclusion conclusion = {
        known->kind == LIBRARY_RUNTIME ? CAUSE_MISSING_RUNTIME : CAUSE_MISSING_LIBRARY,
        .why = str_format(arena, "lib%s (%s) defines " THEM ", and is not linked", known->name,
                          known->title),
        api_history_text(arena, need->name.qualified, need->history),
        .fix = prefers_wrapper ? advice : by_flag,
        .other_fix = prefers_wrapper ? by_flag : advice,
        .library = known->name};
    return evidence->logged && evidence->logged->is_msvc && known->kind <= LIBRARY_MPI
               ? unlinked_under_msvc(arena, known, conclusion)
               : conclusion;
}
