/* Guesses whether a library that we cannot read would define an unbound symbol. */
#pragma once

#include "checks/audit/state.h"

typedef enum {
    DEFINER_POSSIBLE,
    DEFINER_UNLIKELY,  /* judged from the names of the symbol and the library */
    DEFINER_RULED_OUT, /* by a version node, or by the table of known libraries */
} DefinerGuess;

/* Returns the most favourable guess over the image's missing libraries, except the driver's. */
DefinerGuess definer_guess(Audit *audit, const BoundImage *bound, const ModuleSymbol *reference);
/*
 * Returns the local substitute (see is_local_substitute()) whose real counterpart may define the
 * symbol, judging by its version node or its name. Returns NULL if there is none.
 */
const Module *substitute_for_symbol(Audit *audit, const Image *image,
                                    const ModuleSymbol *reference);

/* Returns the library that REFERENCE's version need names, or NULL if it is unversioned. */
const char *library_of_version(const ModuleSymbol *reference);
