/* Unpacks the package files that the user named, in parallel. */
#pragma once

#include "package/contents.h"
#include "resolve/installed.h"

enum { PACKAGE_DEPTH_LIMIT = 4 }; /* the nesting of packages in tarballs */

/*
 * Unpacks FILES and the packages nested in them, and appends them to PACKAGES. Static libraries are
 * kept only if KEEPS_ARCHIVES. Returns false only if a scratch directory cannot be made; an
 * unreadable package gets its own Package.problem.
 */
bool packages_unpack(const Context *context, const InstalledNames *files, bool keeps_archives,
                     Packages *packages, Error *error);

/* Creates an empty directory in the scratch directory, and returns its real path or NULL. */
const char *package_scratch(const Context *context, Error *error);
