/* From the faults of a configure step to findings, by the rules for any compile or link. */
#pragma once

#include "diagnose/advice.h"
#include "diagnose/configure/faults.h"
#include "diagnose/configure/step.h"

/* At least one. The fixes start with those that change the configure line. */
Findings configure_findings(const ConfigureStep *step, const ConfigureFault *fault);

/* Adds to ADVICE the first fix of FINDING, if it only adds arguments to the line of STEP. */
void advice_take_remedy(const ConfigureStep *step, const Finding *finding, Advice *advice);
