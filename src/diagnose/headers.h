/*
 * Tables of which package has a header, which header declares a name, and which GPU has an
 * intrinsic.
 */
#pragma once

#include "base/str.h"

typedef struct {
    const char *patterns; /* shell patterns for the header, as an #include spells it */
    const char *title;
    const char *debian, *conda; /* the packages that have it; either may be NULL */
    const char *folder;         /* its usual directory, in shell syntax; NULL for /usr/include */
    const char *advice;         /* a better way to find it than -I, or NULL */
} HeaderPackage;

/* Returns NULL if the header is not in the table. */
const HeaderPackage *package_of_header(const char *header);

/*
 * Returns the header of the C library, the C++ library or Thrust that declares NAME, or NULL. A
 * name in a namespace is written "NAMESPACE.NAME".
 */
const char *standard_header_of(const char *name, bool is_for_c);

/* Returns the first architecture that has the device function NAME, such as 70; or 0. */
unsigned architecture_of_intrinsic(const char *name);
