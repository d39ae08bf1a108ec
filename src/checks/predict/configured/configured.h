/* Prediction with proof, for a tree that is ready to be built. */
#pragma once

#include "checks/predict/prediction.h"
#include "checks/predict/request.h"

/* False if there is no room to work in, or no build tool to run. */
bool predict_configured(Prediction *prediction, const PredictRequest *request, Error *error);
