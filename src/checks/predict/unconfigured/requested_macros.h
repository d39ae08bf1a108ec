/* The macros that configure will define because of the options that it is given. */
#pragma once

#include "checks/predict/prediction.h"

/*
 * Those whose AC_DEFINE stands directly under a test of one option, such as
 * `AS_IF([test "x$enable_gpu" = xyes], [AC_DEFINE([USE_GPU])])`, in configure.ac.
 */
Strings requested_macros(const Prediction *prediction);
