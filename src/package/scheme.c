#include "package/scheme.h"

#include "base/path.h"

/* A tarball with bin or lib at its top level is a prefix, unless it also has usr. */
static bool is_relocatable(const Package *tarball)
{
    bool is_prefix = false;
    vec_each (member, &tarball->members) {
        if (str_starts(member->name, "usr/"))
            return false;
        is_prefix |= name_matches(member->name, "bin/* lib/* lib64/*");
    }
    return is_prefix;
}

InstallScheme scheme_of(Arena *arena, const Package *package, unsigned python)
{
    const PackageFormat format = package->distribution.format;
    const char *site_packages =
        python ? str_format(arena, PACKAGE_PREFIX "/lib/python3.%u/site-packages", python % 100)
               : PACKAGE_PREFIX "/lib/python3/site-packages";
    const bool has_prefix =
        format == PACKAGE_CONDA || (format == PACKAGE_TARBALL && is_relocatable(package));
    return (InstallScheme){format == PACKAGE_WHEEL ? site_packages
                           : has_prefix            ? PACKAGE_PREFIX
                                                   : "/",
                           site_packages, format};
}

/* NAME is the part of a wheel member's name after "x.data/". */
static const char *place_of_wheel_data(Arena *arena, const InstallScheme *scheme, const char *name)
{
    const char *rest;
    if ((rest = str_after(name, "platlib/")) || (rest = str_after(name, "purelib/")))
        return path_join(arena, scheme->site_packages, rest);
    if ((rest = str_after(name, "scripts/")))
        return path_join(arena, PACKAGE_PREFIX "/bin", rest);
    rest = str_after(name, "data/");
    return path_join(arena, PACKAGE_PREFIX, rest ? rest : name);
}

const char *scheme_place(Arena *arena, const InstallScheme *scheme, const char *name)
{
    const char *data = strstr(name, ".data/"), *noarch = str_after(name, "site-packages/");
    if (scheme->format == PACKAGE_WHEEL && data && !memchr(name, '/', (size_t)(data - name)))
        return place_of_wheel_data(arena, scheme, data + strlen(".data/"));
    return scheme->format == PACKAGE_CONDA && noarch
               ? path_join(arena, scheme->site_packages, noarch)
               : path_join(arena, scheme->top, name);
}
