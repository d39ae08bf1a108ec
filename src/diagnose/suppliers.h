/* What the name of a package tells of its libraries. That is never evidence that it brings one. */
#pragma once

#include "package/distribution.h"

typedef enum {
    CONTENTS_UNKNOWN,
    CONTENTS_EXCLUDE, /* it is a package that everyone uses, and it has no such library */
    CONTENTS_MAY_INCLUDE,
} KnownContents;

KnownContents known_contents(PackageFormat format, const char *package, const char *soname);

/* The relation of DISTRIBUTION that is meant to bring SONAME, an optional one only if no other is.
 */
const Relation *relation_for(Arena *arena, const Distribution *distribution, const char *soname);

/* Whether it belongs to a GPU, an MPI or a network, which a machine may well be without. */
bool library_is_add_on(const char *soname);

/* What to ask pip (PACKAGE_WHEEL) or conda for, to get SONAME; NULL if we do not know. */
const char *library_supplier(Arena *arena, PackageFormat installer, const char *soname);
