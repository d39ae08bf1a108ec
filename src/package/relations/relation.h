/*
 * What one package says of others. Each format has its own syntax and its own order of versions,
 * and a file in this folder for them. tests/package/differential.py compares each with the real
 * tool.
 */
#pragma once

#include "base/str.h"

typedef struct {
    const char *name;     /* as its installer compares it */
    const char *versions; /* in the format's own syntax; "" if any will do */
    const char *build;    /* conda's pattern for the build string; or NULL */
    Strings extras;       /* of a wheel: those that it asks for */
    const char *text;     /* all of that, as the installer takes it: "torch==2.4" */
} Requirement;

typedef VEC(Requirement) Requirements;

typedef enum {
    RELATION_REQUIRES,
    RELATION_OPTIONAL,   /* recommended, suggested, conditional, or part of an extra */
    RELATION_CONSTRAINS, /* if that package is installed at all, it must match */
    RELATION_CONFLICTS,
    RELATION_PROVIDES, /* another name for this package */
} RelationKind;

typedef struct {
    RelationKind kind;
    Requirements alternatives; /* at least one; any of them will do */
    const char *marker;        /* a wheel's condition; or NULL */
    const char *extra;         /* of a wheel: the one that asks for it; or NULL */
} Relation;

typedef VEC(Relation) Relations;

static inline Relation relation_of(Arena *arena, RelationKind kind, Requirement requirement)
{
    Relation relation = {.kind = kind};
    vec_push(arena, &relation.alternatives, requirement);
    return relation;
}
