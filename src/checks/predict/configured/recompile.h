/*
 * Which units must be compiled with more effort before an answer can be believed. A promoted unit
 * is compiled so when the build is run again.
 */
#pragma once

#include "checks/predict/configured/link_references.h"
#include "runner/processes.h"

/* A zeroed one, given the first four, has promoted nothing. */
typedef struct {
    const Check *check;
    Units *units;
    const FrontEnd *front_end;
    const BuildSteps *links; /* every link that the build has run */
    UnitList promoted;
    Map listed; /* their targets */
} Promotions;

/* Each function says whether it has promoted a unit. */

bool promote_unit(Promotions *promotions, Unit *unit, Effort effort);
/* Every unit that has one of these REDUCTIONS. */
bool promote_reduced(Promotions *promotions, unsigned reductions, Effort effort);
/* These two promote to EFFORT_EXACT: the UNITS, and those of LINK that have one of the REDUCTIONS.
 */
bool promote_all(Promotions *promotions, UnitList units);
bool promote_inputs(Promotions *promotions, const BuildStep *link, unsigned reductions);

/* Those whose stand-ins the build has tried to run, or to read as real code. */
bool promote_refused_stand_ins(Promotions *promotions);
/* The own units of PROGRAMS, which the build has run: one may crash only when it is optimized. */
bool promote_for_running(Promotions *promotions, const Map *programs);

CheapUnits cheap_units(const Promotions *promotions);

/* The objects that are named on some link's line, and so are taken whether needed or not. */
Map directly_linked(const Promotions *promotions, Arena *arena);
/* The key there of the object at PATH. Libtool's two objects of a unit have the same one. */
const char *object_key(Arena *arena, const char *path);
