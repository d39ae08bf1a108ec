/* Suggests configure flags that avoid the errors in a report. */
#pragma once

#include "checks/predict/needed_parts.h"

void advise_flags(const Prediction *prediction, const BuildFacts *facts);
