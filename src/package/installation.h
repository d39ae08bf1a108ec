/*
 * Installs package files into scratch directories, so that they can be checked like any other
 * installed tree. The input is the wheels, conda packages, debs, rpms and tarballs that the user
 * named, and the output is one DESTDIR for each set of compatible packages.
 *
 * 1. package.c unpacks the files in parallel. unpack/ verifies their checksums and stores the
 *    members that affect loading; wheel.c, conda.c, deb.c and rpm.c read the metadata.
 * 2. pairing.c groups the packages into installations, so that each package is installed with the
 *    dependencies that an installer would pick. relations/ compares the versions.
 * 3. installation.c hard-links the members of one installation into a DESTDIR, at the paths that
 *    scheme.c gives.
 *
 * No installer and no install script is run, because packages are untrusted and may be for another
 * system. For the dependencies that the user did not give, closure.c consults the records of this
 * machine's package managers (records.c).
 */
#pragma once

#include "package/package.h"
#include "package/pairing.h"

typedef struct {
    const Package *package;
    const PackageMember *member;
    bool is_new; /* the package is one of the installation's first new_count */
} InstalledMember;

/*
 * Unpacks the packages that TREE has collected, and groups them with packages_pair(). An unreadable
 * package becomes a problem of TREE. Packages that are not for Linux go to FOR_OTHER_SYSTEMS.
 */
bool installations_plan(InstalledTree *tree, Installations *installations,
                        Packages *for_other_systems, Error *error);

/*
 * Creates the installation's DESTDIR, and adds its binaries to TREE under the names PACKAGE/MEMBER.
 * Symlinks are rewritten so that they cannot point outside the DESTDIR, and no file is created
 * through a symlink.
 */
bool installation_make(Installation *installation, InstalledTree *tree, Error *error);
