/* Will this source or build tree build, and will what it makes load? */
#pragma once

#include "checks/check.h"
#include "checks/predict/request.h"

bool predict(const Check *check, const PredictRequest *request, Error *error);
