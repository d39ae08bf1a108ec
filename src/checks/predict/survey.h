/* The former names of prediction.h, until its callers have moved. */
#pragma once

#include "checks/predict/prediction.h"

#define Survey Prediction
#define survey_tree prediction_start
#define survey_listing prediction_listing
#define survey_definers prediction_definers
#define survey_names_beside prediction_names_beside
