/* Finds the macros that configure will define because of its arguments. */
#pragma once

#include "checks/predict/prediction.h"

/*
 * Returns the macros whose AC_DEFINE in configure.ac is directly under a test of one given option,
 * as in `AS_IF([test "x$enable_gpu" = xyes], [AC_DEFINE([USE_GPU])])`.
 */
Strings requested_macros(const Prediction *prediction);
