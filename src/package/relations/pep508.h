/* Parses a wheel's requirements, and evaluates their environment markers (PEP 508). */
#pragma once

#include "package/relations/relation.h"

/* Normalizes NAME: lower case, with one dash for each run of dashes, dots and underscores. */
const char *pep508_name(Arena *arena, const char *name);
/* Parses the value of a Requires-Dist field. */
Relation pep508_read_relation(Arena *arena, const char *text);

/* The Python installation, on Linux, for which a marker is evaluated. */
typedef struct {
    unsigned python_minor; /* 12 for 3.12 */
    const char *machine;   /* as uname -m prints it */
    const char *extra;     /* "" for none */
    bool is_pypy;
} MarkerEnvironment;

/* Evaluates MARKER. A comparison with an unknown value, such as the kernel's version, is true. */
bool pep508_marker_holds(Arena *arena, const char *marker, const MarkerEnvironment *environment);
