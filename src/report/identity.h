/* Identifies a finding across runs, even on another machine or after the tree has been moved. */
#pragma once

#include "base/map.h"
#include "report/report.h"

/* Returns the ROOTS of a report as a set, for identity_file(). */
Map identity_roots(Arena *arena, const Strings *roots);
/*
 * Returns a name for FILE that does not depend on the location of the tree: its path relative to
 * the innermost root that contains it. Outside all roots, a path that is absolute or starts with
 * ".." is reduced to its base name. The minor version of a shared library is dropped.
 */
const char *identity_file(Arena *arena, const Map *roots, const char *file);

/*
 * Returns the subjects of a finding that has no symbols: the libraries, symbol versions and GPU
 * architectures that its message names, or else the first one in `why`, or else one empty string.
 */
Strings identity_subjects(Arena *arena, const Finding *finding);

/* Gives each finding a unique id. REPORT must be sorted. */
void identity_assign(Report *report);
