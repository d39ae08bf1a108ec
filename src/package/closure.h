/* The transitive dependencies of a package: everything that an installer would add for it. */
#pragma once

#include "package/records.h"

typedef struct {
    const Requirement *requirement;
    const Relation *declared; /* the direct dependency of the root that led to this one */
    CatalogEntry *entry;      /* the package that satisfies it; NULL if we know of none */
    bool is_substitute;       /* ENTRY is another version, or not the first alternative */
} Dependency;

typedef struct {
    Arena *arena;
    const Distribution *root;
    VEC(Dependency) dependencies;
    VEC(const Requirement *) constraints; /* the unconditional version requirements */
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
 * Returns the closure of ROOT. Each requirement is satisfied from the packages that the user has
 * GIVEN if possible, and otherwise from the RECORDS of this machine.
 */
Closure closure_of(const Catalog *given, PackageRecords *records, const Distribution *root,
                   bool with_optional);
