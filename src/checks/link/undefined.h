/* Diagnoses the undefined symbols of a host link. */
#pragma once

#include "checks/link/failure.h"

/* Adds to `diagnoses` the causes of the undefined symbols that `diagnostics` report. */
void failure_diagnose_undefined(LinkFailure *failure);
