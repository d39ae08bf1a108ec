/* Packages by the names under which others can require them. */
#pragma once

#include "base/map.h"
#include "package/contents.h"

/* A package that could be installed: one that is in view, or one that a package manager knows. */
typedef struct {
    const Distribution *distribution;
    const Package *package; /* if it is in view; else NULL */
    const char *file_list;  /* otherwise where its package manager lists its files; or NULL */
    Strings libraries;      /* see records_libraries() */
} CatalogEntry;

typedef VEC(CatalogEntry *) CatalogEntries;

/* A zeroed one, given an arena, is empty. */
typedef struct {
    Arena *arena;
    Map by_name[PACKAGE_TARBALL + 1]; /* for each format, to CatalogEntries */
} Catalog;

CatalogEntry *catalog_add(Catalog *catalog, CatalogEntry entry);
/* All that have or provide NAME, of whatever version. */
CatalogEntries catalog_named(const Catalog *catalog, PackageFormat format, const char *name);
/*
 * Those that satisfy REQUIREMENT and can be installed for ROOT's processor and Python, in an
 * installer's order: packages of that very name first, and the newest first.
 */
CatalogEntries catalog_find(const Catalog *catalog, const Distribution *root,
                            const Requirement *requirement);

/* Whether the two are for the same processor, C library and Python, as far as they say. */
bool distributions_share_platform(const Distribution *a, const Distribution *b);
