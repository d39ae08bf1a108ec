/* Who could still define a missing name. Nothing is proved until all of them are ruled out. */
#pragma once

#include "checks/predict/scope.h"

typedef enum {
    DEFINER_SPELLED,   /* its text has a definition of the name */
    DEFINER_HINTED,    /* a macro or a template could make one, or we cannot read its language */
    DEFINER_GENERATED, /* its source does not exist yet */
    DEFINER_ANY,       /* the tree declares the name, and no text seems to define it */
    DEFINER_KINDS,
} DefinerKind;

/* The objects of that kind in the scope of REFERENCE, compiled or not. */
PlannedObjects possible_definers(const LinkGraph *graph, Arena *arena,
                                 const OpenReference *reference, DefinerKind kind);

bool object_is_in_scope(const PlannedObject *object, const SymbolScope *scope);

/* The sources that spell out a definition of SYMBOL, built or not; the nearest to USER first. */
SourceList defining_sources(const LinkGraph *graph, const char *symbol, const char *user);
