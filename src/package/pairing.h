/* Which of the packages in view are installed together. */
#pragma once

#include "package/contents.h"

typedef struct {
    Packages packages;
    size_t new_count; /* the first so many are judged in this set, and in no other */
} PackageSet;

typedef VEC(PackageSet) PackageSets;

/*
 * As few sets as will do, in which each package has the dependencies that an installer would pick
 * for it. There are several where packages exclude each other: two releases of one, builds for
 * different Pythons or processors, two with one file, or a conflict that one declares.
 */
PackageSets packages_pair(Arena *arena, const Packages *packages);
