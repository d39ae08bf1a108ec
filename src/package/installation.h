/* Packages, laid out in the scratch folder as their installers would lay them out in a system. */
#pragma once

#include "package/package.h"

typedef struct {
    Packages packages;
    size_t new_count; /* the first so many are in no earlier installation */
    const char *destdir;
    Map members; /* from our path of each file to its InstalledMember */
} Installation;

typedef struct {
    const Package *package;
    const PackageMember *member;
    bool is_new; /* its package is */
} InstalledMember;

typedef VEC(Installation) Installations;

/*
 * Unpacks the packages that TREE has set aside; one that cannot be read becomes a problem of TREE.
 * The rest go into as few installations as will do. There are several where packages exclude each
 * other: two releases of one, builds for different Pythons or processors, or two with one file.
 */
bool installations_plan(InstalledTree *tree, Installations *installations, Error *error);

/*
 * Makes its DESTDIR, and adds its binaries to TREE, each shown as PACKAGE/MEMBER. A symlink in
 * there is rewritten so that it cannot lead out, and no file is made by way of one.
 */
bool installation_make(Installation *installation, InstalledTree *tree, Error *error);
