#include "package/format.h"

#include "base/path.h"

#define TARBALLS                                                                                   \
    ("*.tar *.t[gx]z *.tbz *.tbz2 *.tzst *.tar.[gxl]z *.tar.bz2 *.tar.zst *.tar.zstd "             \
     "*.tar.lz4 *.tar.lzma *.tar.Z *.zip")

PackageFormat package_format_of(const char *name)
{
    static const char *const patterns[] = {[PACKAGE_WHEEL] = "*.whl",
                                           [PACKAGE_CONDA] = "*.conda",
                                           [PACKAGE_DEB] = "*.deb *.[ud]deb",
                                           [PACKAGE_RPM] = "*.rpm",
                                           [PACKAGE_TARBALL] = TARBALLS};
    const char *extension = path_extension(name);
    /* A quick test for large trees: the first letter of every extension that the patterns match. */
    if (!*extension || !strchr("wcdurtgxlbzZ", extension[1]))
        return PACKAGE_NONE;
    for (PackageFormat format = PACKAGE_WHEEL; format <= PACKAGE_TARBALL; format++)
        if (name_matches(path_base(name), patterns[format]))
            return format;
    return PACKAGE_NONE;
}

bool package_has_name(const char *name)
{
    /* macOS stores the resource fork of a file NAME as ._NAME. */
    return package_format_of(name) && !str_starts(path_base(name), "._");
}

bool package_is_among_files(const char *path)
{
    return package_has_name(path) &&
           (package_format_of(path) != PACKAGE_TARBALL ||
            !path_has_folder(path, "lib lib32 lib64 libexec share src doc docs test tests testdata "
                                   "data examples var *-packages"));
}
