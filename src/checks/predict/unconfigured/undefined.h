/* Finds the names that a unit of an unconfigured tree references and that no built unit defines. */
#pragma once

#include "checks/predict/unconfigured/other_definitions.h"

typedef struct {
    UndefinedUses uses; /* each name once for each unit */
    size_t name_count;
} UndefinedNames;

/* Considers only the tree's own names, and only the units that --only selects. */
UndefinedNames undefined_names_find(const BuildPlan *plan);
