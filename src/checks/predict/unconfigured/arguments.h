/* Checks the arguments of configure without running it. */
#pragma once

#include "checks/predict/prediction.h"

/* TOOLKIT is the CUDA toolkit that configure will use, or NULL. */
void report_argument_faults(const Prediction *prediction, const Toolkit *toolkit);
