/* Turns a fault of a configure step into findings. findings.c describes the whole process. */
#pragma once

#include "diagnose/advice.h"
#include "diagnose/configure/faults.h"
#include "diagnose/configure/step.h"

/* Returns at least one finding. Fixes that change the configure line come first. */
Findings configure_findings(const ConfigureStep *step, const ConfigureFault *fault);

/* Adds the first fix of FINDING to ADVICE, if it only adds arguments to the line of STEP. */
void advice_add_remedy(const ConfigureStep *step, const Finding *finding, ConfigureAdvice *advice);
