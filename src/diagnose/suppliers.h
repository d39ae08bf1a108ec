/* Which package brings a library. Nothing records that, so it goes by their names. */
#pragma once

#include "package/distribution.h"

/* Whether installing REQUIREMENT would bring the library SONAME. */
bool requirement_brings(Arena *arena, const Requirement *requirement, const char *soname);
/* Whether we know all that it brings. */
bool requirement_is_known(const Requirement *requirement);
/* The first of DISTRIBUTION's that brings SONAME, an optional one only if no other does; or NULL.
 */
const Requirement *requirement_for(Arena *arena, const Distribution *distribution,
                                   const char *soname);

/* Whether it belongs to a GPU, an MPI or a network, which a machine may well be without. */
bool library_is_add_on(const char *soname);

/* What to ask pip (PACKAGE_WHEEL) or conda for, to get SONAME; NULL if we do not know. */
const char *library_supplier(Arena *arena, PackageFormat installer, const char *soname);
