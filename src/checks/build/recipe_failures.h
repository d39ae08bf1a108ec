/* The findings for failures that are no compile and no link, or whose cause no rule knows. */
#pragma once

#include "checks/build/reporter.h"
#include "runner/processes.h"

/* "making app.1", or the command if the target is unknown. */
const char *failure_title(const Reporter *reporter, const BuildFailure *failure);

/* For a recipe, or for make or ninja itself. There is at least one. */
Findings recipe_failure_findings(const Reporter *reporter, const BuildFailure *failure);

/* It says no more than what failed, and with which words. */
Finding plain_failure_finding(const Reporter *reporter, const BuildFailure *failure);

/* FAILURE lacked the file at INPUT, which the build made later. */
Finding build_order_finding(const Reporter *reporter, const BuildFailure *failure,
                            const char *input);
