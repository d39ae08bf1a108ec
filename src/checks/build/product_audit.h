/* The audit of what a build has linked, before any of it is installed. */
#pragma once

#include "checks/build/products.h"

typedef struct {
    const Map *products;
    Report *report;        /* as `audit` words it */
    Map lacking_libraries; /* the files that a product is or loads, and that need an absent one */
} ProductAudit;

/* PRODUCTS are as products_locate() gives them. */
ProductAudit audit_products(const Check *check, const Map *products);

/* For a host that opens plugins with RTLD_GLOBAL: what it opens may use any other shared file. */
void audit_let_plugins_share(ProductAudit *audit);

/* From the path of each product that FINDING is about, to the Strings that it lacks, if any. */
Map products_at_fault(Arena *arena, const ProductAudit *audit, const Finding *finding);
