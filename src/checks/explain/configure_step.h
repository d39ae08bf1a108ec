/* Diagnoses the configure step in a log, if the log has one. */
#pragma once

#include "checks/check.h"
#include "checks/explain/contents.h"

/*
 * PATH is the log's path, or NULL. Any configure flags that fix the step's faults are added to the
 * log's advice.
 */
void explain_configure_step(const Check *check, Log *log, const char *path);
