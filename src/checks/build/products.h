/* Tracks the programs and shared objects that a build links, even if it moves them later. */
#pragma once

#include "base/map.h"
#include "checks/check.h"
#include "runner/step.h"

typedef struct {
    const BuildStep *step; /* NULL if the build found it up to date */
    const char *target;    /* the file that make knows, which may be Libtool's */
    const char *path;      /* where it was last seen */
    int file;              /* a descriptor that follows the file if it is renamed, or -1 */
    bool is_copy;          /* the build deleted it, so `path` is a copy in the scratch directory */
} Product;

typedef struct {
    const Check *check;
    Map by_output; /* each Product, by the path of the link's output */
    size_t held;   /* the number of open descriptors */
} Products;

/* Adds the output of STEP, a link that has just succeeded. */
void products_add(Products *products, const BuildStep *step);

/* Adds the file at PATH, which an earlier build made for the make target TARGET. */
void products_add_reused(Products *products, const char *target, const char *path);

/* After the build, returns a map from the current path of each product to its Product. */
Map products_locate(Products *products);

/* Returns true if the file at PATH is an ELF program or shared object. */
bool file_is_loadable(const char *path);
