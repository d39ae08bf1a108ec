/* Who may see whose symbols. */
#pragma once

#include "checks/predict/graph.h"

typedef struct {
    Image *self;   /* all of whose symbols are seen; of the others, only what they export */
    Images images; /* with SELF */
    Libraries libraries;
    const Image *program; /* whose link this is, if it is not SELF's own; else NULL */
    bool has_host; /* of a process that loads SELF: whether the tree builds a program for it */
} Scope;

typedef VEC(const Scope *) ScopeList;

/* What IMAGE has on its own link line. A shared library also sees what those libraries load. */
const Scope *scope_of_link(const Graph *graph, Image *image);

/*
 * Where a shared library or plugin gets what its own link left open: in each program that is linked
 * with it, or else in the one process that could load it. Each of these must have the symbol.
 */
ScopeList scopes_of_users(const Graph *graph, Image *image);
