/* A reference in dead code can make up for a wrong order of libraries. */
#pragma once

#include "base/map.h"
#include "checks/check.h"
#include "runner/step.h"
#include "symbols/stand_ins.h"

/*
 * The base names of the objects whose references some of the LINKS rely on for their order. One of
 * the UNITS that a link compiles for itself has the name of its source.
 */
Map link_order_objects(const Check *check, const BuildSteps *links, const FrontEnd *front_end,
                       const UnitList *units);
