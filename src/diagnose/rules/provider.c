/* The check knows where the definition is, or was. */
#include "diagnose/rules/rules.h"

#include "base/path.h"

/* A file beside the one that needs it goes by its own name. */
static const char *as_shown(Arena *arena, const Need *need)
{
    const char *path = need->undef->provider.path;
    const char *user = need->undef->use_file ? need->undef->use_file : need->undef->file;
    return user && str_eq(path_dir(arena, user), path_dir(arena, path)) ? path_base(path) : path;
}

static const char *target_name(const Need *need)
{
    return need->undef->target ? need->undef->target : user_name(need);
}

static Fix fix_by_adding_source(const Need *need, const char *source)
{
    const bool has_name = need->undef->target || is_used_by_library(need);
    return (Fix){FIX_ADD_SOURCE, .path = source,
                 .target.name = has_name ? target_name(need) : NULL};
}

static Conclusion unbuilt_source(Arena *arena, const Need *need)
{
    const Provider *provider = &need->undef->provider;
    const char *other = provider->other, *reason;
    Conclusion conclusion = {CAUSE_MISSING_OBJECT, .key = provider->path};
    if (provider->state == PROVIDER_UNLISTED_SOURCE) {
        reason = str_format(arena, "but %s does not build it", other ? other : "the project");
        conclusion.fix = fix_by_adding_source(need, provider->path);
    } else if (provider->state == PROVIDER_DISABLED_SOURCE) {
        reason = "but this configuration does not build it";
        conclusion.fix.text = str_format(
            arena, "build %s whenever %s needs it: see the conditionals that lead to it in %s",
            path_base(provider->path), user_name(need), other);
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
                                         path_base(provider->path), target_name(need));
    }
    conclusion.why = str_format(arena, "%s defines " THEM ", %s", as_shown(arena, need), reason);
    return conclusion;
}

static Conclusion unlinked_library(Arena *arena, const Need *need)
{
    const Provider *provider = &need->undef->provider;
    const bool is_indirect = provider->state == PROVIDER_INDIRECT_LIBRARY;
    return (Conclusion){
        provider->state == PROVIDER_UNLINKED_ARCHIVE ? CAUSE_MISSING_OBJECT : CAUSE_MISSING_LIBRARY,
        .why = str_format(arena, "%s defines " THEM ", and %s does not link it",
                          path_base(provider->path), target_name(need)),
        .detail = is_indirect
                      ? "another of its libraries does, but this Libtool does not pass that on"
                      : NULL,
        .fix = {FIX_LINK_LIBRARY, .path = provider->path, .target.name = need->undef->target},
        .other_fix.text =
            is_indirect
                ? "or, for all programs: sed -i 's/^link_all_deplibs=no/link_all_deplibs=yes/' libtool"
                : NULL};
}

static Conclusion unlinked_source(Arena *arena, const Need *need, const char *source)
{
    return (Conclusion){
        CAUSE_MISSING_OBJECT,
        .why = str_format(arena, "%s defines " THEM ", but is not built or not linked", source),
        .fix = fix_by_adding_source(need, source), .is_from_text = !need->undef->unbuilt_source};
}

static Conclusion unlike_source(Arena *arena, const Need *need)
{
    const Provider *provider = &need->undef->provider;
    const bool is_c = provider->state == PROVIDER_IN_C;
    return (Conclusion){
        CAUSE_C_LINKAGE,
        .why = str_format(
            arena, "%s defines " THEM " with %s linkage, and the caller asks for the %s name",
            as_shown(arena, need), is_c ? "C" : "C++", is_c ? "C++" : "C"),
        .fix.text =
            is_c ? str_format(arena,
                              "declare " NAMES
                              " extern \"C\" for %s, or wrap the #include in extern \"C\" { }",
                              user_name(need))
                 : str_format(arena, "declare " NAMES " extern \"C\" in %s", provider->path)};
}

Conclusion rule_provider(const Premises *premises, const Need *need)
{
    if (need->undef->unbuilt_source)
        return unlinked_source(premises->arena, need, need->undef->unbuilt_source);
    switch (need->undef->provider.state) {
    case PROVIDER_UNLINKED_SOURCE:
        return unlinked_source(premises->arena, need, need->undef->provider.path);
    case PROVIDER_UNLISTED_SOURCE:
    case PROVIDER_DISABLED_SOURCE:
    case PROVIDER_EXCLUDED_SOURCE:
    case PROVIDER_COMPILED_OUT:
    case PROVIDER_OTHER_TARGET:
        return unbuilt_source(premises->arena, need);
    case PROVIDER_UNLINKED_LIBRARY:
    case PROVIDER_INDIRECT_LIBRARY:
    case PROVIDER_UNLINKED_ARCHIVE:
        return unlinked_library(premises->arena, need);
    case PROVIDER_IN_C:
    case PROVIDER_IN_CXX:
        return unlike_source(premises->arena, need);
    default:
        return NO_CONCLUSION;
    }
}

Conclusion rule_dropped(const Premises *premises, const Need *need)
{
    Arena *arena = premises->arena;
    const Provider *provider = &need->undef->provider;
    if (provider->state != PROVIDER_DROPPED)
        return NO_CONCLUSION;
    return (Conclusion){
        CAUSE_REMOVED_API, .why = str_format(arena, "%s no longer has " THEM, provider->path),
        .fix.text = provider->other
                        ? str_format(arena, "replace %s, most likely with %s", need->name.readable,
                                     spelling_of(arena, provider->other).readable)
                        : str_format(arena, "port %s to the new release, or keep the old %s for it",
                                     user_name(need), path_base(provider->path))};
}
