/*
 * The set of units that must be recompiled at a higher level before a result can be trusted. These
 * functions only mark units. The next run of the build compiles them.
 */
#pragma once

#include "checks/predict/configured/link_references.h"
#include "runner/processes.h"

/* Initialize the first four members, and zero the rest. */
typedef struct {
    const Check *check;
    Units *units;
    const FrontEnd *front_end;
    const BuildSteps *links; /* every link that the build has run */
    UnitList marked;
    Map listed;           /* the targets of the marked units */
    size_t request_count; /* increases whenever a unit is marked, even if it was marked before */
} Recompiles;

/* Marks UNIT, unless it was already compiled at LEVEL or higher, or has no known source. */
void recompile_unit(Recompiles *recompiles, Unit *unit, CompileLevel level);
/* Marks every unit that has one of these REDUCTIONS. */
void recompile_reduced(Recompiles *recompiles, unsigned reductions, CompileLevel level);
/* Marks the UNITS for LEVEL_EXACT. */
void recompile_all(Recompiles *recompiles, UnitList units);
/* Marks for LEVEL_EXACT the inputs of LINK that have one of the REDUCTIONS. */
void recompile_inputs(Recompiles *recompiles, const BuildStep *link, unsigned reductions);

/* Marks the units whose stand-ins the build has tried to run or to read as real code. */
void recompile_refused_stand_ins(Recompiles *recompiles);
/* Marks the objects of the PROGRAMS that the build ran, which may crash only when optimized. */
void recompile_programs_run(Recompiles *recompiles, const Map *programs);

CheapUnits cheap_units(const Recompiles *recompiles);

/* Returns the objects named directly on a link command, which are linked even if not needed. */
Map directly_linked(const Recompiles *recompiles, Arena *arena);
/* Returns the key of PATH in that set. Libtool's PIC and static objects have the same key. */
const char *object_key(Arena *arena, const char *path);
