/*
 * Package files, unpacked as far as the loader cares. No name from a package reaches the file
 * system here: each member that is kept goes into a numbered file of the scratch folder.
 */
#pragma once

#include "package/distribution.h"
#include "resolve/installed.h"

/* For a package, together with those that are packed inside it. */
enum { PACKAGE_SIZE_LIMIT_GIB = 32, PACKAGE_MEMBER_LIMIT = 500000, PACKAGE_DEPTH_LIMIT = 4 };

/* Where wheels, conda packages and relocatable tarballs are taken to be installed. */
#define PACKAGE_PREFIX "/PREFIX"

typedef struct {
    const char *name;    /* relative, and without "." or ".." */
    const char *stored;  /* the file that has its bytes; NULL for a symlink */
    const char *symlink; /* its target; or NULL */
    bool is_binary;      /* or is named as one */
    bool is_set_id;
} PackageMember;

typedef struct {
    Distribution distribution;
    const char *path, *shown;
    VEC(PackageMember) members;
    const char *problem;      /* why it has none; else NULL */
    const char *stray_member; /* the first whose name leads out of it, and that was left out */
} Package;

typedef VEC(Package *) Packages;

/* What a file of this name would be. */
PackageFormat package_format_of(const char *name);
/* The same for PATH inside a folder or a package, where a tarball may be just a program's data. */
bool package_is_among_files(const char *path);

/*
 * Unpacks each of FILES, and the packages that it holds; static libraries only on request. False if
 * there is no scratch folder: a package that cannot be read has its own problem.
 */
bool packages_unpack(const Context *context, const InstalledNames *files, bool keeps_archives,
                     Packages *packages, Error *error);

/* The real path of a new, empty folder in the scratch folder. */
const char *package_scratch(const Context *context, Error *error);
