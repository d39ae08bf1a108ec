/* The kinds of package file, and how their names tell them apart. */
#pragma once

#include <stdbool.h>

typedef enum {
    PACKAGE_NONE,
    PACKAGE_WHEEL,
    PACKAGE_CONDA,
    PACKAGE_DEB,
    PACKAGE_RPM,
    PACKAGE_TARBALL, /* or a zip file: it has no metadata */
} PackageFormat;

/* Whether its files go into the system's own folders, and not into an environment. */
static inline bool package_is_for_system(PackageFormat format)
{
    return format == PACKAGE_DEB || format == PACKAGE_RPM;
}

/* What a file of this name would be. */
PackageFormat package_format_of(const char *name);
bool package_has_name(const char *name);
/* The same for PATH inside a folder or a package, where a tarball may be just a program's data. */
bool package_is_among_files(const char *path);
