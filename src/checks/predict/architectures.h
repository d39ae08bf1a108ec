/* Configure often takes an architecture on trust, and nvcc drops old ones with each release. */
#pragma once

#include "checks/predict/prediction.h"
#include "checks/predict/units.h"

/* Asks each planned nvcc for its architectures, and excuses the units that it would reject. */
void check_architectures(const Prediction *prediction, Units *units);
