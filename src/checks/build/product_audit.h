/* Audits the programs and shared objects that a build has linked, before they are installed. */
#pragma once

#include "checks/build/products.h"

typedef struct {
    const Map *products;
    Report *report;        /* the findings of `cuda-probe audit` */
    Map lacking_libraries; /* the products and their dependencies that need a missing library */
} ProductAudit;

/* PRODUCTS is the result of products_locate(). */
ProductAudit audit_products(const Check *check, const Map *products);

/*
 * Drops the undefined symbols of plugins that another shared object of the build exports. This is
 * for a host that opens its plugins with RTLD_GLOBAL.
 */
void audit_let_plugins_share(ProductAudit *audit);

/* Maps the path of each product that FINDING is about to its undefined symbols, as Strings. */
Map products_at_fault(Arena *arena, const ProductAudit *audit, const Finding *finding);
