/*
 * Guesses from a package's name which libraries it contains. This can rule a package out or suggest
 * one, but it never proves that a package provides a library.
 */
#pragma once

#include "package/distribution.h"

typedef enum {
    CONTENTS_UNKNOWN,
    CONTENTS_EXCLUDE, /* a common package that is known not to have the library */
    CONTENTS_MAY_INCLUDE,
} KnownContents;

KnownContents known_contents(PackageFormat format, const char *package, const char *soname);

/*
 * Returns the dependency of DISTRIBUTION that is meant to provide SONAME, or NULL. A required
 * dependency is preferred to an optional one.
 */
const Relation *relation_providing(Arena *arena, const Distribution *distribution,
                                   const char *soname);

/* Returns whether SONAME belongs to a GPU, MPI or network stack, which a machine may lack. */
bool library_is_add_on(const char *soname);

/* Returns the pip (PACKAGE_WHEEL) or conda package that provides SONAME, or NULL if unknown. */
const char *library_supplier(Arena *arena, PackageFormat installer, const char *soname);
