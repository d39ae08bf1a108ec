/* The definition exists, and the link does not reach it. */
#include "base/path.h"
#include "base/shell.h"
#include "diagnose/rules/context.h"
#include "diagnose/rules/tables.h"

static Conclusion rule_library_order(const RuleContext *context, const Fault *fault)
{
    const Definition *definition = exact_definition(fault, true);
    if (!definition || definition->binary->kind == BINARY_OBJECT ||
        is_hidden_from_user(context, fault, definition))
        return NO_CONCLUSION;
    Conclusion conclusion =
        library_out_of_order(context, fault, path_base(definition->binary->path));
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

static Conclusion other_release(const RuleContext *context, const Fault *fault,
                                const Binary *provider, const char *name)
{
    Arena *arena = context->arena;
    return (Conclusion){
        CAUSE_VERSION_MISMATCH,
        .why = str_format(arena, "the lib%s in use lacks %s; %s is another release, and does not",
                          name, fault->them, provider->path),
        .fix = {FIX_REPLACE_INPUT, .name = str_format(arena, "-l%s", name), .path = provider->path,
                .words = strings_of(arena, provider->path),
                .text = str_format(arena,
                                   "use %s, or recompile against the headers of the lib%s in use",
                                   provider->path, name)},
        .provider = provider, .library = name};
}

/* The user asks for the provider's soname already, and is given another file of that name. */
static Conclusion other_copy(const RuleContext *context, const Fault *fault, const Binary *user,
                             const Binary *provider)
{
    Arena *arena = context->arena;
    const char *dir = path_dir(arena, provider->path), *real = path_real(arena, dir);
    const char *run_path = user->runpath ? user->runpath : user->rpath;
    dir = shell_quote(arena, real ? real : dir);
    return (Conclusion){
        CAUSE_VERSION_MISMATCH,
        .why = str_format(arena,
                          "%s is linked with %s, and the copy that is found lacks %s; %s does not",
                          path_base(user->path), provider->soname, fault->them, provider->path),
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
static const Definition *best_at_hand(Arena *arena, const Fault *fault, const KnownLibrary *owner)
{
    vec_each (other, fault->alike)
        if (owner && !other->is_in_scope && is_exact(fault, other) &&
            str_compare(library_name_of_file(arena, other->binary->path), owner->name) == 0)
            return other;
    return exact_definition(fault, false);
}

static const char *other_way(Arena *arena, const Fault *fault, const KnownLibrary *known)
{
    if (fault->fails_at < STAGE_LOAD && is_used_by_library(fault))
        return str_format(arena, "or link %s itself with that, so that its users need not",
                          user_name(fault));
    return known ? known->advice : NULL;
}

static Conclusion rule_unlinked_file(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const KnownLibrary *known = fault->library;
    const Definition *definition = best_at_hand(arena, fault, known);
    if (!definition)
        return NO_CONCLUSION;
    const Binary *provider = definition->binary;
    const char *why =
        str_format(arena, "%s defines %s, and is not linked", provider->path, fault->them);
    if (provider->kind == BINARY_OBJECT)
        return (Conclusion){
            CAUSE_MISSING_OBJECT, .why = why, .provider = provider,
            .fix = {FIX_ADD_OBJECT, .path = provider->path,
                    .target.name = is_used_by_library(fault) ? user_name(fault) : NULL}};
    const Binary *user = referrer(context, fault);
    if (user && provider->soname && fault->fails_at < STAGE_LOAD &&
        strings_contain(&user->needed, provider->soname))
        return other_copy(context, fault, user, provider);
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
    RULE(UNDEFINED, rule_library_order, LINKED_FILE, WITH_BINARIES | WHEN_BUILDING),
    RULE(UNDEFINED, rule_unlinked_file, OTHER_FILE, ALWAYS),
};

const RuleTable unreached_definition_rules = RULE_TABLE(rules);
