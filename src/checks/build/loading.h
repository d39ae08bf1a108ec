/* Why something that a build has linked will not load. */
#pragma once

#include "checks/build/product_audit.h"
#include "checks/build/reporter.h"

/* Adds AUDIT's findings to those of the failed steps, in the terms of the products' links. */
void report_products(Reporter *reporter, const ProductAudit *audit);
