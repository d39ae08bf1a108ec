/* Who may see whose symbols: in one link, or in one process. */
#pragma once

#include "checks/predict/graph.h"

typedef struct {
    LinkTarget *self;    /* all of whose symbols are seen; of the others, only what they export */
    LinkTargets targets; /* with SELF */
    LinkFiles libraries; /* from outside */
    LinkTarget *program; /* what is linked against SELF, or loads it as a library; else NULL */
    bool has_host; /* of a process that loads SELF: whether the tree builds a program for it */
} SymbolScope;

typedef VEC(const SymbolScope *) SymbolScopes;

/* A reference that its scope does not meet. */
typedef struct {
    const char *name;
    LinkFile *referrer;       /* an object of the tree, or a file from outside */
    const SymbolScope *scope; /* that lacks the name; the referrer is part of its `self` */
    LinkTarget *refused;      /* the link that fails for it; NULL if only the loader will */
    bool is_hidden;
    bool is_confirmed; /* the real linker has named it, or has left it open in its output */
} OpenReference;

typedef VEC(OpenReference) OpenReferences;

/* Whether only the text says that there is such a reference. */
static inline bool is_suspicion(const OpenReference *reference)
{
    const PlannedObject *object = object_of_file(reference->referrer);
    return object && !object->unit->object;
}

/* It holds for one resolution of the graph. */
typedef struct {
    Arena *arena;
    LinkGraph *graph;
    LinkTargets *closures; /* by target, as far as they were needed */
    bool *is_resident;     /* by target, once a process has been asked for */
    Map needed;            /* from an outside library's path to the LinkFiles that it needs */
} ScopeFinder;

/* What the link of LINKED has for the references of HOLDER, which is itself or one of its inputs.
 */
const SymbolScope *scope_of_link(ScopeFinder *finder, LinkTarget *linked, LinkTarget *holder);

/*
 * Where TARGET gets what its own link left open: in each program that is linked with it, or else in
 * the one process that could load it. Each of these must have the symbol.
 */
SymbolScopes scopes_at_load(ScopeFinder *finder, LinkTarget *target);
