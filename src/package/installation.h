/* Packages, laid out in the scratch folder as their installers would lay them out in a system. */
#pragma once

#include "package/package.h"
#include "package/pairing.h"

typedef struct {
    const Package *package;
    const PackageMember *member;
    bool is_new; /* its package is */
} InstalledMember;

/*
 * Unpacks the packages that TREE has set aside; one that cannot be read becomes a problem of TREE.
 * Those FOR_OTHER_SYSTEMS than Linux are left out, and the rest are paired as by packages_pair().
 */
bool installations_plan(InstalledTree *tree, Installations *installations,
                        Packages *for_other_systems, Error *error);

/*
 * Makes its DESTDIR, and adds its binaries to TREE, each shown as PACKAGE/MEMBER. A symlink in
 * there is rewritten so that it cannot lead out, and no file is made by way of one.
 */
bool installation_make(Installation *installation, InstalledTree *tree, Error *error);
