/* Unpacks the package files that a user has named. */
#pragma once

#include "package/contents.h"
#include "resolve/installed.h"

enum { PACKAGE_DEPTH_LIMIT = 4 }; /* for tarballs that hold packages */

/*
 * Unpacks each of FILES, and the packages that it holds; static libraries only on request. False if
 * there is no scratch folder: a package that cannot be read has its own problem.
 */
bool packages_unpack(const Context *context, const InstalledNames *files, bool keeps_archives,
                     Packages *packages, Error *error);

/* The real path of a new, empty folder in the scratch folder. */
const char *package_scratch(const Context *context, Error *error);
