/* An index of packages by the names that they have or provide. */
#pragma once

#include "base/map.h"
#include "package/contents.h"

/*
 * A package that could be installed: one that the user gave, or one in a package manager's records.
 */
typedef struct {
    const Distribution *distribution;
    const Package *package; /* the unpacked package if the user gave it; else NULL */
    const char *file_list;  /* where its package manager lists its files; or NULL */
    Strings libraries;      /* see records_libraries() */
} CatalogEntry;

typedef VEC(CatalogEntry *) CatalogEntries;

/* A zeroed Catalog with its arena set is empty. */
typedef struct {
    Arena *arena;
    Map by_name[PACKAGE_TARBALL + 1]; /* for each format, from a name to CatalogEntries */
} Catalog;

CatalogEntry *catalog_add(Catalog *catalog, CatalogEntry entry);
/* Returns the packages that have or provide NAME, in any version. */
CatalogEntries catalog_named(const Catalog *catalog, PackageFormat format, const char *name);
/*
 * Returns the packages that satisfy REQUIREMENT and suit ROOT's architecture and Python. They are
 * in an installer's order of preference: those with that exact name first, newest first.
 */
CatalogEntries catalog_find(const Catalog *catalog, const Distribution *root,
                            const Requirement *requirement);

/* Returns false if A and B declare different architectures, C libraries or Python versions. */
bool distributions_share_platform(const Distribution *a, const Distribution *b);
