/* Why an open reference may be no fault after all. */
#pragma once

#include "checks/predict/scope.h"

/* What in the scope of REFERENCE could not be seen and might define its name; or NULL. */
const char *reference_doubt(const LinkGraph *graph, const OpenReference *reference);

/* Whether REFERENCE only follows from a library that was not found, which has a finding of its own.
 */
bool follows_from_missing_library(const OpenReference *reference);
