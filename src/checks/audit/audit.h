/* cuda-probe audit: checks that everything in an installed tree or a set of packages will load. */
#pragma once

#include "checks/audit/options.h"
#include "checks/check.h"

/*
 * Adds the findings to the check's report. Returns false on a usage error or an unreadable input.
 */
bool audit_run(const Check *check, const AuditOptions *options, Error *error);
