/* predict --configure: tries the user's configure command, and searches for one that works. */
#pragma once

#include "checks/check.h"
#include "checks/predict/request.h"

bool predict_with_configure(const Check *check, const PredictRequest *request, Error *error);
