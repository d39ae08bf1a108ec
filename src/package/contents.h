/*
 * An unpacked package. Only the members that affect loading are kept. Each is stored under a number
 * in the scratch directory, so unpacking never uses a name from the package as a path.
 */
#pragma once

#include "package/distribution.h"

/*
 * The prefix in which we assume that wheels, conda packages and relocatable tarballs are installed.
 */
#define PACKAGE_PREFIX "/PREFIX"

typedef struct {
    const char *name;    /* relative, and without "." or ".." */
    const char *stored;  /* the scratch file with its contents; NULL for a symlink */
    const char *symlink; /* the target, if this is a symlink; else NULL */
    bool is_binary;      /* a binary by its contents or by its name */
    bool is_set_id;
    bool is_alternative; /* a symlink that update-alternatives installs with PRIORITY */
    int priority;
} PackageMember;

typedef struct {
    Distribution distribution;
    const char *path, *shown;
    VEC(PackageMember) members;
    const char *problem; /* why the package cannot be read at all; or NULL */
    const char *damage;  /* the first fault that still leaves the package readable; or NULL */
    Strings unopened;    /* nested archives that are assumed to be data */
} Package;

typedef VEC(Package *) Packages;
