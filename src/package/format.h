/* The formats of package files, which are recognized by file name. */
#pragma once

#include <stdbool.h>

/* PACKAGE_TARBALL must stay last: it is the fallback, and bounds the loops over formats. */
typedef enum {
    PACKAGE_NONE,
    PACKAGE_WHEEL,
    PACKAGE_CONDA,
    PACKAGE_DEB,
    PACKAGE_RPM,
    PACKAGE_TARBALL, /* a tar or zip file without metadata */
} PackageFormat;

/* Returns whether the format installs into the system directories rather than an environment. */
static inline bool package_is_for_system(PackageFormat format)
{
    return format == PACKAGE_DEB || format == PACKAGE_RPM;
}

/* Returns the format that the file NAME suggests, or PACKAGE_NONE. */
PackageFormat package_format_of(const char *name);
bool package_has_name(const char *name);
/*
 * Like package_has_name(), for a PATH inside a directory or a package. A tarball under lib, share
 * and the like is assumed to be a program's data.
 */
bool package_is_among_files(const char *path);
