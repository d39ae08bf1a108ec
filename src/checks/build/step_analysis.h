/* Explains one step of a build with the code of `cuda-probe link`. */
#pragma once

#include "checks/link/analysis.h"
#include "runner/step.h"

/*
 * Diagnoses why STEP failed, or why its output has the unresolved symbols in REQUEST. This changes
 * the current directory and the environment of the whole process until it returns.
 */
LinkAnalysis step_analyze(const Check *check, const BuildStep *step, LinkRequest request);
