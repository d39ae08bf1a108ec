/* A wheel's requirements, and the markers that say where each applies. */
#pragma once

#include "package/relations/relation.h"

/* NAME in lower case, with one dash for each run of dashes, dots and underscores. */
const char *pep508_name(Arena *arena, const char *name);
/* Reads a line of Requires-Dist. */
Relation pep508_read_relation(Arena *arena, const char *text);

/* A Python on Linux. */
typedef struct {
    unsigned python_minor; /* 12 for 3.12 */
    const char *machine;   /* as uname -m prints it */
    const char *extra;     /* "" for none */
    bool is_pypy;
} MarkerEnvironment;

/* A comparison with what only the user's machine knows, such as its kernel's release, is true. */
bool pep508_marker_holds(Arena *arena, const char *marker, const MarkerEnvironment *environment);
