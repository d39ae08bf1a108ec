/* Reviews a configure step that the user ran under `cuda-probe build`. */
#pragma once

#include "checks/configure/review.h"

/* Reports the faults of the configure step in RESULT, if there is one. */
void report_watched_configure(const Check *check, const BuildResult *result);
