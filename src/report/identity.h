/* What makes a finding the same one in another run, on another machine or after a move. */
#pragma once

#include "base/map.h"
#include "report/report.h"

/* The ROOTS of a report as a set, for identity_file(). */
Map identity_roots(Arena *arena, const Strings *roots);
/* FILE from the one of ROOTS that holds it, or its base name if it is absolute and in none. A
 * library's minor version is dropped. */
const char *identity_file(Arena *arena, const Map *roots, const char *file);

/* What a finding without symbols is about: the libraries, versions or GPUs that its words name. */
Strings identity_subjects(Arena *arena, const Finding *finding);

/* Gives each finding of a sorted report an id that no other in it has. */
void identity_assign(Report *report);
