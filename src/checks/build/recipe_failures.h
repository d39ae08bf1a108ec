/* Findings for failures that are not a compile or a link, or that no diagnosis rule explains. */
#pragma once

#include "checks/build/reporter.h"
#include "runner/processes.h"

/* Returns a phrase such as "making app.1", or one with the command if the target is unknown. */
const char *failure_title(const Reporter *reporter, const BuildFailure *failure);

/* Returns at least one finding for a failed recipe, or for an error of make or ninja itself. */
Findings recipe_failure_findings(const Reporter *reporter, const BuildFailure *failure);

/* Returns a generic finding that only says what failed and quotes its error. */
Finding plain_failure_finding(const Reporter *reporter, const BuildFailure *failure);

/* Returns the finding for a FAILURE that needed the file INPUT before the build had made it. */
Finding build_order_finding(const Reporter *reporter, const BuildFailure *failure,
                            const char *input);
