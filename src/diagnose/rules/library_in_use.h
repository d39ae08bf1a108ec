/* Finds which of several copies of a library is in use, and why. */
#pragma once

#include "diagnose/rules/rule.h"

typedef struct {
    const char *path; /* NULL if it is unknown, and then so are the other members */
    const char *via;  /* the search path that led to it; NULL if it is an input of the link */
    const char *text; /* a sentence that gives the path and the reason */
} LibraryInUse;

/*
 * Returns the copy of libNAME that is in scope, or else the copy that the linker uses for a
 * DT_NEEDED entry of the referring file.
 */
LibraryInUse library_in_use(const RuleContext *context, const Fault *fault, const char *name);
