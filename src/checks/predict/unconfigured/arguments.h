/* What can be said of a configure line before it has run. */
#pragma once

#include "checks/predict/prediction.h"

/* TOOLKIT is the one that the line will use, or NULL. */
void report_argument_faults(const Prediction *prediction, const Toolkit *toolkit);
