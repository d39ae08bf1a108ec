/* --format=patch: those edits of a report's fixes that prove to work. */
#pragma once

#include "checks/predict/predict.h"

/*
 * Sets the patch of the report, and lists the findings that it leaves. REQUEST says how to plan the
 * tree that they are about; it has no folder if that is unknown.
 */
void patch_report(const Check *check, const PredictRequest *request);
