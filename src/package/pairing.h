/* Groups the packages that the user gave into sets that can be installed together. */
#pragma once

#include "base/map.h"
#include "package/contents.h"

/* One such set. installation_make() fills in the members after NEW_COUNT. */
typedef struct {
    Packages packages;
    size_t new_count;     /* the first NEW_COUNT packages are checked here; the rest elsewhere */
    PackageFormat system; /* PACKAGE_DEB or PACKAGE_RPM if it has such packages; else 0 */
    const char *destdir;
    Map members; /* from the local path of each file to its InstalledMember */
} Installation;

typedef VEC(Installation) Installations;

/*
 * Appends as few installations as it can, such that each package has the dependencies that an
 * installer would pick. Several are needed if packages exclude each other: two versions of one
 * package, builds for different Pythons or architectures, two packages with the same file, or a
 * declared conflict.
 */
void packages_pair(Arena *arena, const Packages *packages, Installations *installations);
