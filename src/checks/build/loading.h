/* Explains why a program or library that the build has linked will not load. */
#pragma once

#include "checks/build/product_audit.h"
#include "checks/build/reporter.h"

/* Adds the findings of AUDIT to the report. Call it after the failed steps have been reported. */
void report_products(Reporter *reporter, const ProductAudit *audit);
