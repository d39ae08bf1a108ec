/*
 * Asks the linker's model which of the cheap units may have decided a link, since they keep the
 * references of dead code.
 */
#pragma once

#include "base/map.h"
#include "checks/check.h"
#include "runner/step.h"
#include "symbols/stand_ins.h"

typedef struct {
    const Check *check;
    const FrontEnd *front_end;
    UnitList units; /* those that are unoptimized, or have stand-ins */
} CheapUnits;

/* Those without which one of the LINKS might have failed, or have left out a name that is needed.
 */
UnitList units_behind_success(const CheapUnits *cheap, const BuildSteps *links);

/* Those that have made LINK take a file that mentions one of the NAMES of its fault. */
UnitList units_behind_failure(const CheapUnits *cheap, const BuildStep *link, const Map *names);

/* Those whose stand-ins are part of an input of LINK, whatever has become of their objects. */
StandInNumbers stand_ins_of_link(const CheapUnits *cheap, const BuildStep *link);
