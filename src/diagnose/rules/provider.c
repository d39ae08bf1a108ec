/* Rules for a symbol whose definition the check has already located; see Provider. */
#include "base/path.h"
#include "diagnose/rules/context.h"
#include "diagnose/rules/tables.h"

/* Returns the provider's path, or just its name if it is in the referring file's directory. */
static const char *as_shown(Arena *arena, const Fault *fault)
{
    const char *path = fault->undef->provider.path;
    const char *referrer = fault->undef->use_file ? fault->undef->use_file : fault->undef->file;
    return referrer && str_eq(path_dir(arena, referrer), path_dir(arena, path)) ? path_base(path)
                                                                                : path;
}

static Fix fix_by_adding_source(const Fault *fault, const char *source)
{
    const bool has_name = fault->undef->target || is_used_by_library(fault);
    return (Fix){FIX_ADD_SOURCE, .path = source,
                 .target.name = has_name ? target_name(fault) : NULL};
}

static Conclusion unbuilt_source(Arena *arena, const Fault *fault)
{
    const Provider *provider = &fault->undef->provider;
    const char *other = provider->other, *reason;
    Conclusion conclusion = {CAUSE_MISSING_OBJECT, .key = provider->path};
    if (provider->state == PROVIDER_UNLISTED_SOURCE) {
        reason = str_format(arena, "but %s does not build it", other ? other : "the project");
        conclusion.fix = fix_by_adding_source(fault, provider->path);
    } else if (provider->state == PROVIDER_DISABLED_SOURCE) {
        reason = "but this configuration does not build it";
        conclusion.fix.text = str_format(
            arena, "build %s whenever %s needs it: see the conditionals that lead to it in %s",
            path_base(provider->path), referrer_name(fault), other);
        conclusion.fix.target.file = other;
    } else if (provider->state == PROVIDER_EXCLUDED_SOURCE) {
        reason = str_format(arena, "but your no-build list leaves %s out", other);
        conclusion.fix.text = str_format(arena, "take %s out of the no-build list", other);
    } else if (provider->state == PROVIDER_COMPILED_OUT) {
        reason = "but only under a condition that is false here";
        conclusion.fix = fix_in_source(arena, provider->path,
                                       "put the use and the definition under the same #if");
    } else {
        reason = str_format(arena, "but only for %s", other ? other : "another target");
        conclusion.fix.text = str_format(arena, "move %s into a library that %s links too",
                                         path_base(provider->path), target_name(fault));
    }
    conclusion.why =
        str_format(arena, "%s defines %s, %s", as_shown(arena, fault), fault->them, reason);
    return conclusion;
}

static Conclusion unlinked_source(Arena *arena, const Fault *fault)
{
    const char *source = fault->undef->provider.path;
    return (Conclusion){CAUSE_MISSING_OBJECT,
                        .why = str_format(arena, "%s defines %s, but is not built or not linked",
                                          source, fault->them),
                        .fix = fix_by_adding_source(fault, source), .is_from_text = true};
}

static Conclusion source_with_other_linkage(Arena *arena, const Fault *fault)
{
    const Provider *provider = &fault->undef->provider;
    const bool is_c = provider->state == PROVIDER_IN_C;
    return (Conclusion){
        CAUSE_C_LINKAGE,
        .why =
            str_format(arena, "%s defines %s with %s linkage, and the caller asks for the %s name",
                       as_shown(arena, fault), fault->them, is_c ? "C" : "C++", is_c ? "C++" : "C"),
        .fix.text =
            is_c
                ? str_format(
                      arena,
                      "declare %s extern \"C\" for %s, or wrap the #include in extern \"C\" { }",
                      fault->names, referrer_name(fault))
                : str_format(arena, "declare %s extern \"C\" in %s", fault->names, provider->path)};
}

static Conclusion rule_defining_source_unusable(const RuleContext *context, const Fault *fault)
{
    switch (fault->undef->provider.state) {
    case PROVIDER_UNLINKED_SOURCE:
        return unlinked_source(context->arena, fault);
    case PROVIDER_UNLISTED_SOURCE:
    case PROVIDER_DISABLED_SOURCE:
    case PROVIDER_EXCLUDED_SOURCE:
    case PROVIDER_COMPILED_OUT:
    case PROVIDER_OTHER_TARGET:
        return unbuilt_source(context->arena, fault);
    case PROVIDER_IN_C:
    case PROVIDER_IN_CXX:
        return source_with_other_linkage(context->arena, fault);
    default:
        return NO_CONCLUSION;
    }
}

static Conclusion rule_removed_since_earlier_version(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const Provider *provider = &fault->undef->provider;
    if (provider->state != PROVIDER_DROPPED)
        return NO_CONCLUSION;
    return (Conclusion){
        CAUSE_REMOVED_API,
        .why = str_format(arena, "%s no longer has %s", provider->path, fault->them),
        .fix.text = provider->other
                        ? str_format(arena, "replace %s, most likely with %s", fault->name.readable,
                                     parse_symbol_name(arena, provider->other).readable)
                        : str_format(arena, "port %s to the new release, or keep the old %s for it",
                                     referrer_name(fault), path_base(provider->path))};
}

static const Rule rules[] = {
    RULE(UNDEFINED, rule_defining_source_unusable, BUILD, ALWAYS),
    RULE(UNDEFINED, rule_removed_since_earlier_version, EARLIER_RELEASE, ALWAYS),
};

const RuleTable provider_rules = RULE_TABLE(rules);
