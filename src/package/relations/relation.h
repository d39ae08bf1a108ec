/*
 * The relations between packages, in a form common to all formats. Each format has a file in this
 * directory that parses its syntax and orders its versions. tests/package/differential.py compares
 * each of them with the real tool.
 */
#pragma once

#include "base/str.h"

typedef struct {
    const char *name;     /* normalized as the format's installer does */
    const char *versions; /* in the format's own syntax; "" if any will do */
    const char *build;    /* conda's pattern for the build string; or NULL */
    Strings extras;       /* the extras that it requests of a wheel */
    const char *text;     /* the whole requirement, such as "torch==2.4" */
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
    Requirements alternatives; /* at least one; any of them satisfies the relation */
    const char *marker;        /* a wheel's environment marker; or NULL */
    const char *extra;         /* the wheel's extra that enables the relation; or NULL */
} Relation;

typedef VEC(Relation) Relations;

static inline Relation relation_of(Arena *arena, RelationKind kind, Requirement requirement)
{
    Relation relation = {.kind = kind};
    vec_push(arena, &relation.alternatives, requirement);
    return relation;
}
