/*
 * A package file, unpacked as far as the loader cares. No name from a package reaches the file
 * system here: each member that is kept goes into a numbered file of the scratch folder.
 */
#pragma once

#include "package/distribution.h"

/* Where wheels, conda packages and relocatable tarballs are taken to be installed. */
#define PACKAGE_PREFIX "/PREFIX"

typedef struct {
    const char *name;    /* relative, and without "." or ".." */
    const char *stored;  /* the file that has its bytes; NULL for a symlink */
    const char *symlink; /* its target; or NULL */
    bool is_binary;      /* or is named as one */
    bool is_set_id;
    bool is_alternative; /* a symlink that the install script offers, with this priority */
    int priority;
} PackageMember;

typedef struct {
    Distribution distribution;
    const char *path, *shown;
    VEC(PackageMember) members;
    const char *problem; /* why it has none; else NULL */
    const char *damage;  /* the first damage that leaves the rest of it readable; or NULL */
    Strings unopened;    /* the members that are packages themselves, and are taken for its data */
} Package;

typedef VEC(Package *) Packages;
