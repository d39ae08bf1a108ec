/* Which package has a header, and which header or GPU a name needs. */
#pragma once

#include "base/str.h"

typedef struct {
    const char *patterns; /* of the header, as an #include has it */
    const char *title;
    const char *debian, *conda; /* the packages with it; either may be NULL */
    const char *folder;         /* where it usually is, for a shell; NULL if that is /usr/include */
    const char *advice;         /* a better way to reach it than -I, or NULL */
} HeaderPackage;

/* NULL if the header is not known. */
const HeaderPackage *package_of_header(const char *header);

/*
 * The header of the C or C++ library, or of Thrust, that declares NAME; NULL if none is known. A
 * name in a namespace is "NAMESPACE.NAME".
 */
const char *standard_header_of(const char *name, bool is_for_c);

/* The number of the first architecture that has the device function NAME, or 0. */
unsigned architecture_of_intrinsic(const char *name);
