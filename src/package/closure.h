/* All that an installer would add to a machine for the sake of one package. */
#pragma once

#include "package/records.h"

typedef struct {
    const Requirement *requirement;
    const Relation *declared; /* the root's own, which leads to it */
    CatalogEntry *entry;      /* what satisfies it; NULL if nothing in view or on record does */
    bool is_substitute;       /* the entry is of another version, or a later alternative */
} Dependency;

typedef struct {
    VEC(Dependency) dependencies;
    VEC(const Requirement *) constraints; /* all that any of them says of another's version */
} Closure;

/*
 * Follows what ROOT requires, first among the packages IN_VIEW and then among the RECORDS. With
 * WITH_OPTIONAL, it follows what ROOT itself leaves optional too.
 */
Closure closure_of(const Catalog *in_view, PackageRecords *records, const Distribution *root,
                   bool with_optional);
