/* Has the code of `link` explain one step of a build. */
#pragma once

#include "checks/link/analysis.h"
#include "runner/step.h"

/*
 * Why STEP failed, or why its output lacks the names that REQUEST has. This enters the step's
 * folder and takes on its environment for the while.
 */
LinkAnalysis step_analyze(const Check *check, const BuildStep *step, LinkRequest request);
