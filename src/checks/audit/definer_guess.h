/* Whether a library that is not here to be read could define a symbol that is unbound. */
#pragma once

#include "checks/audit/state.h"

typedef enum {
    DEFINER_POSSIBLE,
    DEFINER_UNLIKELY,  /* by the look of the names */
    DEFINER_RULED_OUT, /* by a version node, or by what is known of that library */
} DefinerGuess;

/* For the likeliest of the libraries that the image lacks, other than the driver's. */
DefinerGuess definer_guess(Audit *audit, const BoundImage *bound, const Occurrence *reference);
/* The stand-in that is named as the symbol is, so that the real library may have it; or NULL. */
const Module *substitute_for_symbol(Audit *audit, const Image *image, const Occurrence *reference);

/* The library that the version node of REFERENCE is needed from; NULL if it has none. */
const char *library_of_version(const Occurrence *reference);
