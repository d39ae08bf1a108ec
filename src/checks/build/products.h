/* The programs and shared objects that a build has linked, wherever it then puts them. */
#pragma once

#include "base/map.h"
#include "checks/check.h"
#include "runner/step.h"

typedef struct {
    const BuildStep *step; /* NULL if the build found it up to date */
    const char *target;    /* the file that make knows, which may be Libtool's */
    const char *path;      /* where it was last seen */
    int file;     /* kept open while the build runs, so that it can be found again; or -1 */
    bool is_copy; /* the build has removed it, and what is left is in the scratch folder */
} Product;

typedef struct {
    const Check *check;
    Map by_output; /* to each Product */
    size_t held;   /* open files */
} Products;

/* STEP has just linked, and its output is still in place. */
void products_add(Products *products, const BuildStep *step);

/* The same for the file at PATH, which an earlier build has made for TARGET. */
void products_add_reused(Products *products, const char *target, const char *path);

/* Once the build has ended: from the path where each of them is now, to its Product. */
Map products_locate(Products *products);

/* Whether the file at PATH is an ELF program or shared object. */
bool file_is_loadable(const char *path);
