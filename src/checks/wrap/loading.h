/* Whether what a build has linked will also load. */
#pragma once

#include "checks/wrap/products.h"

/* PRODUCTS are as products_locate() gives them. Returns the project of the first fault, or NULL. */
const Project *audit_products(const Check *check, const Map *products);
