/* cuda-probe predict: will this source or build tree build, and will the results load? */
#pragma once

#include "checks/check.h"
#include "checks/predict/request.h"

bool predict(const Check *check, const PredictRequest *request, Error *error);
