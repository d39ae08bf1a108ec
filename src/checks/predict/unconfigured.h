/* Prediction from text alone, for a tree that has only been unpacked. */
#pragma once

#include "checks/predict/prediction.h"

void predict_unconfigured(const Prediction *prediction);
