/* Writes the install, reinstall and upgrade commands that fix an installed package. */
#include "diagnose/installers.h"

#include "base/shell.h"
#include "diagnose/suppliers.h"

static bool is_nvidia_package(const Distribution *distribution)
{
    return name_matches(distribution->name, "nvidia[-_]* cuda[-_]* libcu* libnv* cudnn nccl");
}

bool distribution_is_third_party(const Distribution *distribution)
{
    return distribution->is_installed || (distribution->format == PACKAGE_WHEEL &&
                                          name_matches(distribution->name, "nvidia[-_]*"));
}

static const char *installer_of(const Distribution *distribution)
{
    static const char *const names[] = {[PACKAGE_WHEEL] = "pip",
                                        [PACKAGE_CONDA] = "conda",
                                        [PACKAGE_DEB] = "apt-get",
                                        [PACKAGE_RPM] = "dnf"};
    return names[distribution->format];
}

const char *installer_title(Arena *arena, const Distribution *distribution)
{
    return str_format(arena, "%s (%s)", distribution_title(arena, distribution),
                      installer_of(distribution));
}

/* Strips leading dashes, so that a name from package metadata cannot act as an option. */
static const char *argument(Arena *arena, const char *spec)
{
    return shell_quote(arena, spec + strspn(spec, "-"));
}

const char *installer_install(Arena *arena, const Distribution *owner, const char *spec)
{
    return str_format(arena, "%s install %s", installer_of(owner), argument(arena, spec));
}

const char *installer_command(Arena *arena, const Distribution *owner, const Relation *relation)
{
    const Requirement *requirement = relation->alternatives.at;
    return installer_install(arena, owner,
                             relation->extra
                                 ? str_format(arena, "%s[%s]", owner->name, relation->extra)
                             : package_is_for_system(owner->format) ? requirement->name
                                                                    : requirement->text);
}

static const char *reinstall(Arena *arena, const Distribution *owner)
{
    const char *pinned =
        owner->version ? str_format(arena, "%s==%s", owner->name, owner->version) : owner->name;
    return str_format(arena, "%s install --force-reinstall --no-deps %s", installer_of(owner),
                      argument(arena, pinned));
}

static const char *upgrade(const Distribution *owner)
{
    return owner->format == PACKAGE_WHEEL ? "pip install --upgrade" : "conda update";
}

static void fix_missing_library(Arena *arena, const InstalledFault *fault, Fixes *fixes)
{
    const Distribution *owner = fault->owner;
    const char *library = fault->missing_library;
    const Relation *relation = relation_providing(arena, owner, library);
    const char *supplier = library_supplier(arena, owner->format, library);
    const char *text =
        relation   ? str_format(arena, "install what %s asks for: %s", owner->name,
                                installer_command(arena, owner, relation))
        : supplier ? str_format(arena, "%s comes with: %s", library,
                                installer_install(arena, owner, supplier))
                   : str_format(arena, "install the package that has %s; if %s should have it: %s",
                                library, owner->name, reinstall(arena, owner));
    fixes_add(arena, fixes, (Fix){FIX_INSTALL, .name = library, .text = text});
}

static void fix_mismatch(Arena *arena, const InstalledFault *fault, Fixes *fixes)
{
    const Distribution *owner = fault->owner, *provider = fault->provider;
    const char *name = argument(arena, owner->name), *key = distribution_key(arena, provider);
    const Relations relations = distribution_relations(arena, owner, owner, NULL);
    vec_each (relation, &relations) {
        const Requirement *requirement = relation->alternatives.at;
        if (provider->format == owner->format && str_eq(requirement->name, key) &&
            !distribution_satisfies(arena, provider, requirement))
            fixes_add_manual(arena, fixes,
                             str_format(arena, "install the release that %s asks for: %s",
                                        owner->name,
                                        installer_install(arena, owner, requirement->text)));
    }
    fixes_add_manual(
        arena, fixes,
        provider->format == owner->format
            ? str_format(arena, "install releases that were made for each other: %s %s %s",
                         upgrade(owner), name, argument(arena, provider->name))
            : str_format(arena,
                         "install both with conda or both with pip: %s is from %s, and %s from %s",
                         owner->name, installer_of(owner), provider->name, installer_of(provider)));
    if (owner->format == PACKAGE_WHEEL && str_eq(key, "torch") && !is_nvidia_package(owner))
        fixes_add_manual(
            arena, fixes,
            str_format(arena,
                       "or, if its source is published, have pip build it for this torch: "
                       "pip install --force-reinstall --no-deps --no-cache-dir "
                       "--no-build-isolation --no-binary %s %s",
                       name, name));
}

Fixes installer_fixes(Arena *arena, Cause cause, const InstalledFault *fault)
{
    const Distribution *owner = fault->owner;
    Fixes fixes = {0};
    if (fault->shadowing_dir)
        fixes_add_manual(arena, &fixes,
                         str_format(arena,
                                    "remove %s from LD_LIBRARY_PATH: it hides what %s installed",
                                    fault->shadowing_dir, installer_of(owner)));
    else if (fault->missing_library)
        fix_missing_library(arena, fault, &fixes);
    else if (fault->provider && fault->provider != owner)
        fix_mismatch(arena, fault, &fixes);
    else if (fault->system_library)
        fixes = manual_fixes(
            arena, str_format(arena, "install a newer %s on the system", fault->system_library),
            str_format(arena, "or install a release of %s that was built for an older system",
                       owner->name));
    else if (cause == CAUSE_GPU_ARCHITECTURE)
        fixes_add_manual(arena, &fixes,
                         str_format(arena,
                                    "install a release that covers that GPU; the newest is: %s %s",
                                    upgrade(owner), argument(arena, owner->name)));
    else
        fixes = manual_fixes(
            arena, str_format(arena, "if its files were changed: %s", reinstall(arena, owner)),
            str_format(arena,
                       "otherwise report it to its maintainers, and try another release: %s %s",
                       upgrade(owner), argument(arena, owner->name)));
    return fixes;
}
