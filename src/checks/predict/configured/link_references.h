/* Uses the linker model to find the cheap objects whose references may have decided a link. */
#pragma once

#include "base/map.h"
#include "checks/check.h"
#include "runner/step.h"
#include "symbols/stand_ins.h"

typedef struct {
    const Check *check;
    const FrontEnd *front_end;
    UnitList units; /* the units that are unoptimized or have stand-ins */
} CheapUnits;

/*
 * Returns the units without whose references one of the LINKS might have failed, or might have
 * omitted a symbol that another output needs.
 */
UnitList units_behind_success(const CheapUnits *cheap, const BuildSteps *links);

/* Returns the units whose references made LINK pull in a file that mentions one of the NAMES. */
UnitList units_behind_failure(const CheapUnits *cheap, const BuildStep *link, const Map *names);

/* Returns the numbers of the stand-ins inside LINK's inputs, even if their objects are gone. */
StandInNumbers stand_ins_of_link(const CheapUnits *cheap, const BuildStep *link);
