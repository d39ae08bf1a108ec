/* Which of the packages in view are installed together. */
#pragma once

#include "base/map.h"
#include "package/contents.h"

typedef struct {
    Packages packages;
    size_t new_count;     /* the first so many are judged in this installation, and in no other */
    PackageFormat system; /* PACKAGE_DEB or PACKAGE_RPM if it has such packages; else 0 */
    const char *destdir;
    Map members; /* from our path of each file to its InstalledMember */
} Installation;

typedef VEC(Installation) Installations;

/*
 * As few sets as will do, in which each package has the dependencies that an installer would pick
 * for it. There are several where packages exclude each other: two releases of one, builds for
 * different Pythons or processors, two with one file, or a conflict that one declares.
 */
void packages_pair(Arena *arena, const Packages *packages, Installations *installations);
