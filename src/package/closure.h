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
    Arena *arena;
    const Distribution *root;
    VEC(Dependency) dependencies;
    VEC(const Requirement *) constraints; /* all that any of them says of another's version */
    Map seen; /* each package with the extras that were asked for, and each unmet requirement */
} Closure;

/* Decides what satisfies RELATION, and passes the result to closure_add(). */
typedef void Resolver(void *data, Closure *closure, const Relation *relation,
                      const Relation *declared);

/*
 * Visits the requirements of ROOT and of its dependencies, breadth first, and calls RESOLVE for
 * each. WITH_OPTIONAL adds the optional dependencies of ROOT itself.
 */
Closure closure_walk(Arena *arena, const Distribution *root, bool with_optional, Resolver *resolve,
                     void *data);
/* Adds DEPENDENCY unless the closure has it already. The walk visits its requirements later. */
void closure_add(Closure *closure, Dependency dependency);

/*
 * Follows what ROOT requires, first among the packages IN_VIEW and then among the RECORDS. With
 * WITH_OPTIONAL, it follows what ROOT itself leaves optional too.
 */
Closure closure_of(const Catalog *given, PackageRecords *records, const Distribution *root,
                   bool with_optional);
