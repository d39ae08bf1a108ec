/* The names that, before configure, some unit needs and no unit that is built defines. */
#pragma once

#include "checks/predict/unconfigured/plan.h"

typedef struct {
    const PlannedUnit *unit;
    const NameUse *use;
    const PlannedTarget *target; /* the unit's own */
    const PlannedUnit
        *other_linkage; /* that defines it, if only its linkage keeps it from the need */
} UndefinedUse;

typedef struct {
    VEC(UndefinedUse) undefined; /* each name once for a unit */
    size_t name_count;
} UndefinedNames;

/* Only the names that IS_OWN takes for the tree's own are looked for. */
UndefinedNames undefined_names_find(const BuildPlan *plan,
                                    bool (*is_own)(void *data, const NameUse *use), void *data);
