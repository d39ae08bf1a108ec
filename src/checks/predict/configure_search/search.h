/* predict --configure: tries the user's configure line, and then its own advice. */
#pragma once

#include "checks/check.h"
#include "checks/predict/request.h"

bool predict_with_configure(const Check *check, const PredictRequest *request, Error *error);
