/*
 * Which configure flags get the build past the errors in the report. Scripts paste them unread, so
 * a flag that fails any of the rules in flags.c stands only among the fixes, for a person to
 * choose.
 */
#pragma once

#include "checks/predict/needed_parts.h"

void advise_flags(const Prediction *prediction, const BuildFacts *facts);
