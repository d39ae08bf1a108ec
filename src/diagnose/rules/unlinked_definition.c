/*
 * Rules for a symbol whose exact definition exists, in a file that is not linked, is linked too
 * early, or cannot be read by the linker.
 */
#include "base/path.h"
#include "base/shell.h"
#include "diagnose/rules/context.h"
#include "diagnose/rules/library_in_use.h"
#include "diagnose/rules/tables.h"

static Conclusion rule_library_linked_too_early(const RuleContext *context, const Fault *fault)
{
    const Definition *definition = exact_definition(fault, true);
    if (!definition || definition->binary->kind == BINARY_OBJECT ||
        is_hidden_from_referrer(context, fault, definition))
        return NO_CONCLUSION;
    Conclusion conclusion =
        library_out_of_order(context, fault, path_base(definition->binary->path));
    conclusion.provider = definition->binary;
    conclusion.fix.path = definition->binary->path;
    return conclusion;
}

static Conclusion rule_gcc_lto_under_lld(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const Definition *definition = exact_definition(fault, true);
    if (!context->evidence->link->is_lld || !definition || !definition->object->is_gcc_lto)
        return NO_CONCLUSION;
    return (Conclusion){
        CAUSE_BAD_FLAG,
        .why = str_format(
            arena, "%s defines %s, but GCC has compiled that with -flto, which lld cannot read",
            definition->binary->path, fault->them),
        .root = "GCC's -flto under lld",
        .fix = {FIX_REPLACE_INPUT, .name = "-fuse-ld=lld",
                .words = strings_of(arena, "-fuse-ld=bfd")},
        .other_fix.text = "or compile without -flto, or with -ffat-lto-objects",
        .provider = definition->binary};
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

static Conclusion other_release(const RuleContext *context, const Fault *fault,
                                const Binary *provider, const char *name)
{
    Arena *arena = context->arena;
    return (Conclusion){
        CAUSE_VERSION_MISMATCH,
        .why = str_format(arena, "the lib%s in use lacks %s; %s is another release, and has it",
                          name, fault->them, provider->path),
        library_in_use(context, fault, name).text,
        .fix = {FIX_REPLACE_INPUT, .name = str_format(arena, "-l%s", name), .path = provider->path,
                .words = strings_of(arena, provider->path),
                .text = str_format(arena,
                                   "use %s, or recompile against the headers of the lib%s in use",
                                   provider->path, name)},
        .provider = provider,
        .library = name};
}

/* The referring file already needs the provider's soname, but gets another file of that name. */
static Conclusion other_copy(const RuleContext *context, const Fault *fault, const Binary *referrer,
                             const Definition *definition)
{
    Arena *arena = context->arena;
    const Binary *provider = definition->binary;
    const char *version = fault->undef->version;
    /* The copy that was found may be the very one that lacks the version. */
    const bool suits = !version || str_compare(definition->symbol->version, version) == 0;
    const char *dir = path_dir(arena, provider->path), *real = path_real(arena, dir);
    const char *run_path = referrer->runpath ? referrer->runpath : referrer->rpath;
    const char *name = library_name_of_file(arena, provider->soname);
    const LibraryInUse taken = name ? library_in_use(context, fault, name) : (LibraryInUse){0};
    const bool is_by_flag = taken.via && *taken.via == '-';
    const bool is_by_run_path = taken.via ? str_ends(taken.via, "run path") : run_path != NULL;
    dir = suits ? shell_quote(arena, real ? real : dir)
                : str_format(arena, "the directory of the %s that %s was linked with",
                             provider->soname, path_base(referrer->path));
    return (Conclusion){
        CAUSE_VERSION_MISMATCH,
        .why = str_format(arena, "%s is linked with %s, and the copy that is found lacks %s%s%s",
                          path_base(referrer->path), provider->soname, fault->them,
                          version ? str_format(arena, " at version %s", version) : "",
                          suits ? str_format(arena, "; %s does not", provider->path) : ""),
        taken.text,
        run_path ? strings_of(arena, str_format(arena, "its run path is %s", run_path))
                 : (Strings){0},
        .fix.text =
            is_by_flag ? str_format(arena, "name %s first in %s, and run it with that copy too",
                                    dir, taken.via)
            : is_by_run_path
                ? str_format(
                      arena,
                      "put %s first in the run path of %s, or update the copy that it leads to",
                      dir, path_base(referrer->path))
                : str_format(
                      arena,
                      "put %s first in LD_LIBRARY_PATH, for the link and to run it, or remove the other copy",
                      dir),
        .is_about_library = true};
}

/*
 * Returns the best exact definition that is out of scope, or NULL. Many libraries embed a copy of a
 * well-known one, so it prefers the right version node, and then the symbol's own library.
 */
static const Definition *best_out_of_scope(Arena *arena, const Fault *fault)
{
    const char *version = fault->undef->version;
    const Definition *best = NULL;
    int best_rank = -1;
    vec_each (other, fault->similar) {
        if (other->is_in_scope || !is_exact(fault, other))
            continue;
        const bool is_owner =
            fault->library && str_compare(library_name_of_file(arena, other->binary->path),
                                          fault->library->name) == 0;
        const bool has_version = version && str_compare(other->symbol->version, version) == 0;
        const int rank = 2 * has_version + is_owner;
        if (rank > best_rank && (rank || (other->is_usable && !other->symbol->is_old_version))) {
            best = other;
            best_rank = rank;
        }
    }
    return best;
}

static const char *other_way(Arena *arena, const Fault *fault, const KnownLibrary *known)
{
    if (fault->fails_at < STAGE_LOAD && is_used_by_library(fault))
        return str_format(arena,
                          "or link %s itself with that library, so that its users do not have to",
                          referrer_name(fault));
    return known ? known->advice : NULL;
}

static Conclusion rule_defining_file_not_linked(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const KnownLibrary *known = fault->library;
    const Definition *definition = best_out_of_scope(arena, fault);
    if (!definition)
        return NO_CONCLUSION;
    const Binary *provider = definition->binary;
    const char *why =
        str_format(arena, "%s defines %s, and is not linked", provider->path, fault->them);
    if (provider->kind == BINARY_OBJECT)
        return (Conclusion){
            CAUSE_MISSING_OBJECT, .why = why, .provider = provider,
            .fix = {FIX_ADD_OBJECT, .path = provider->path,
                    .target.name = is_used_by_library(fault) ? referrer_name(fault) : NULL}};
    const Binary *referrer = referrer_binary(context, fault);
    if (referrer && provider->soname && fault->fails_at < STAGE_LOAD &&
        strings_contain(&referrer->needed, provider->soname))
        return other_copy(context, fault, referrer, definition);
    const char *name = library_name_of_file(arena, provider->path);
    if (name && strings_contain(&context->linked, name))
        return other_release(context, fault, provider, name);
    const bool is_runtime =
        known && (known->kind == LIBRARY_RUNTIME || known->kind == LIBRARY_FOREIGN);
    Fix fix = fix_by_linking(fault, name, words_to_link(arena, provider, name));
    fix.path = provider->path;
    return (Conclusion){is_runtime ? CAUSE_MISSING_RUNTIME : CAUSE_MISSING_LIBRARY,
                        .why = why,
                        .fix = fix,
                        .other_fix.text = other_way(arena, fault, known),
                        .provider = provider,
                        .library = name};
}

static const Rule rules[] = {
    RULE(UNDEFINED, rule_gcc_lto_under_lld, REFERENCE, WITH_LINK | WHEN_BUILDING),
    RULE(UNDEFINED, rule_library_linked_too_early, LINKED_FILE, WITH_BINARIES | WHEN_BUILDING),
    RULE(UNDEFINED, rule_defining_file_not_linked, OTHER_FILE, ALWAYS),
};

const RuleTable unlinked_definition_rules = RULE_TABLE(rules);
