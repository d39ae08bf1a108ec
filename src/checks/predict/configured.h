/* Prediction with proof, for a tree that is ready to be built. */
#pragma once

#include "checks/predict/prediction.h"

/*
 * With TRUSTS_NOTHING, every unit is compiled and every link tried. False if there is no room to
 * work in, or no build tool to ask.
 */
bool predict_configured(const Prediction *prediction, bool trusts_nothing, Error *error);
