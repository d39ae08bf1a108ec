/* The names that, before configure, some unit needs and no unit that is built defines. */
#pragma once

#include "checks/predict/unconfigured/other_definitions.h"

typedef struct {
    UndefinedUses uses; /* each name once for a unit */
    size_t name_count;
} UndefinedNames;

/* Only the names that IS_OWN takes for the tree's own are looked for. */
UndefinedNames undefined_names_find(const BuildPlan *plan);
