/* Which messages only follow from others, and so get no finding of their own. */
#pragma once

#include "base/map.h"
#include "diagnose/diagnostic.h"

/* The messages that others may follow from. */
typedef struct {
    Arena *arena;
    const Diagnostics *all;
    Map undefined, hidden;          /* by readable name */
    const Diagnostic *most_telling; /* the first that is no mere symptom, or else the first */
    Map places;                     /* of the compile errors that are about a known name */
    VEC(const Diagnostic *) missing, skipped; /* libraries that the linker has missed, or passed */
} Precursors;

Precursors precursors_in(Arena *arena, const Diagnostics *diagnostics);

/* Whether it is about a symbol that is missing for the usual reasons. */
bool is_plainly_undefined(const Diagnostic *diagnostic);
/* The message about a library that accounts for this UNDEFINED symbol, or NULL. */
const Diagnostic *cause_of_undefined(const Precursors *precursors, const Diagnostic *undefined);
/* Whether another message says all that this one does, or shows that it is harmless. */
bool is_redundant(const Precursors *precursors, const Diagnostic *diagnostic);
