/*
 * Which units must be compiled with more effort before an answer can be believed. A promoted unit
 * is compiled so when the build is run again.
 */
#pragma once

#include "base/map.h"
#include "checks/check.h"
#include "runner/processes.h"
#include "symbols/stand_ins.h"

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

/* The reduced units that may be why a link has failed. */
bool promote_for_link(Promotions *promotions, const BuildFailure *failure);
/* Those that may be why the output of LINK lacks NAMES, or else a library, when it is loaded. */
bool promote_for_load(Promotions *promotions, const BuildStep *link, const Strings *names);

/* Those whose objects may let a link succeed that the planned ones would fail. */
bool promote_for_false_success(Promotions *promotions);
/* Those whose stand-ins the build has tried to run, or to read as real code. */
bool promote_refused_stand_ins(Promotions *promotions);
/* The own units of PROGRAMS, which the build has run: one may crash only when it is optimized. */
bool promote_for_running(Promotions *promotions, const Map *programs);
