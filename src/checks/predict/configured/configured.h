/* Predicts the build of a configured tree by running it in a private view. */
#pragma once

#include "checks/predict/prediction.h"
#include "checks/predict/request.h"

/* Returns false if the scratch directory cannot be created or the build tool cannot be run. */
bool predict_configured(Prediction *prediction, const PredictRequest *request, Error *error);
