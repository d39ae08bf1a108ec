/* From the failures of a build to findings, each fault once. */
#pragma once

#include "checks/build/reporter.h"
#include "runner/processes.h"

/* A zeroed one, given a reporter, has analysed nothing. */
typedef struct {
    Reporter *reporter;
    Map reports;           /* from the key of each failure that has been analysed */
    Map by_library_errors; /* the same, from the undefined symbols of a link */
    size_t reruns;         /* the analyses that have run a command again */
} Failures;

/* What is to be said of FAILURE. It is worked out at the first call. NULL past the limit. */
const Report *failures_analyze(Failures *failures, const BuildFailure *failure);

/* Adds that to the report, for each of LIST. */
void failures_report(Failures *failures, const BuildFailures *list);
