/* A reference in dead code can make up for a wrong order of libraries. */
#pragma once

#include "base/map.h"
#include "checks/check.h"
#include "runner/step.h"

/* The base names of the objects whose references some of the LINKS rely on for their order. */
Map link_order_objects(const Check *check, const BuildSteps *links);
