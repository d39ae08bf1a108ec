/* cuda-probe audit: will everything in an installed tree load? */
#pragma once

#include "checks/audit/options.h"
#include "checks/check.h"

/* False for wrong usage, or for a named input that cannot be read. */
bool audit_run(const Check *check, const AuditOptions *options, Error *error);
