/*
 * Recognizes follow-on errors: messages that are only a consequence of another message, and so get
 * no finding of their own. For example, a missing library makes its symbols undefined.
 */
#pragma once

#include "base/map.h"
#include "diagnose/messages/diagnostic.h"

/* The messages of one run, indexed by what later messages can be a consequence of. */
typedef struct {
    Arena *arena;
    const Diagnostics *all;
    Map undefined, hidden;     /* sets of symbols, by demangled name */
    const Diagnostic *primary; /* the first that is not a mere symptom, or else the first */
    Map places;                /* the set of "file:line" of the recognized compile errors */
    /* libraries that the linker did not find, or skipped */
    VEC(const Diagnostic *) missing, skipped;
} DiagnosticIndex;

DiagnosticIndex diagnostic_index_create(Arena *arena, const Diagnostics *diagnostics);

/* Returns whether DIAGNOSTIC should be diagnosed as an ordinary undefined symbol. */
bool is_plainly_undefined(const Diagnostic *diagnostic);
/* Returns the message about a missing or skipped library that explains UNDEFINED, or NULL. */
const Diagnostic *cause_of_undefined(const DiagnosticIndex *index, const Diagnostic *undefined);
/* Returns whether another message makes DIAGNOSTIC redundant, or shows that it is harmless. */
bool is_redundant(const DiagnosticIndex *index, const Diagnostic *diagnostic);
