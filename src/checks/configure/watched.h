/* A configure step that the user has run under `build`. */
#pragma once

#include "checks/configure/review.h"

/* Reports the faults of the one in RESULT, if there is one. */
void report_watched_configure(const Check *check, const BuildResult *result);
