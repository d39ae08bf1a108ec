/* Diagnoses the undefined symbols of a log. */
#pragma once

#include "checks/explain/contents.h"
#include "checks/explain/local_files.h"

/*
 * Reports the undefined symbols among DIAGNOSTICS. BASE is the evidence that holds for the whole
 * log.
 */
void explain_undefined(const LocalFiles *local, const Log *log, const Evidence *base,
                       const Diagnostics *diagnostics);
