/* Turns the failures of a build into findings, reporting each fault only once. */
#pragma once

#include "checks/build/reporter.h"
#include "runner/processes.h"

/* Initialize `reporter`, and zero the rest. */
typedef struct {
    Reporter *reporter;
    Map reports;           /* the Report for each analyzed failure, by its key */
    Map by_library_errors; /* the same reports, by library_errors_key() */
    size_t reruns;         /* the number of analyses that may have run a command again */
} Failures;

/* Returns the findings for FAILURE, computing them only once. Returns NULL past the rerun limit. */
const Report *failures_analyze(Failures *failures, const BuildFailure *failure);

/* Analyzes each failure in LIST, and adds the findings to the check's report. */
void failures_report(Failures *failures, const BuildFailures *list);
