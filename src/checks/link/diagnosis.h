/* Diagnoses one failed run of a link. */
#pragma once

#include "checks/link/failure.h"

/*
 * Fills in `link` and `diagnoses`. Removes from `diagnostics` the messages that only follow from
 * another one, and those about a file that is not an object at all.
 */
void failure_diagnose(LinkFailure *failure);
