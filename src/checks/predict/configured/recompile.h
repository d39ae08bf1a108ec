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
    UnitList marked;
    Map listed;           /* their targets */
    size_t request_count; /* REQUESTS */
} Recompiles;

/* Each function says whether it has promoted a unit. */

void recompile_unit(Recompiles *recompiles, Unit *unit, CompileLevel level);
/* Every unit that has one of these REDUCTIONS. */
void recompile_reduced(Recompiles *recompiles, unsigned reductions, CompileLevel level);
/* These two promote to LEVEL_EXACT: the UNITS, and those of LINK that have one of the REDUCTIONS.
 */
void recompile_all(Recompiles *recompiles, UnitList units);
void recompile_inputs(Recompiles *recompiles, const BuildStep *link, unsigned reductions);

/* Those whose stand-ins the build has tried to run, or to read as real code. */
void recompile_refused_stand_ins(Recompiles *recompiles);
/* The own units of PROGRAMS, which the build has run: one may crash only when it is optimized. */
void recompile_programs_run(Recompiles *recompiles, const Map *programs);

CheapUnits cheap_units(const Recompiles *recompiles);

/* The objects that are named on some link's line, and so are taken whether needed or not. */
Map directly_linked(const Recompiles *recompiles, Arena *arena);
/* The key there of the object at PATH. Libtool's two objects of a unit have the same one. */
const char *object_key(Arena *arena, const char *path);
