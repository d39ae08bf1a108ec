/* --format=patch: makes a patch from those fixes in a report that are verified to work. */
#pragma once

#include "checks/predict/predict.h"

/*
 * Stores the patch in the check's report, and marks the findings that it does not fix. REQUEST says
 * how to predict the tree again; its `dir` is NULL if the tree is unknown.
 */
void patch_report(const Check *check, const PredictRequest *request);
