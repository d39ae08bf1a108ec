/* In a partly built tree, the objects that the build will keep need no compile. */
#pragma once

#include "checks/predict/units.h"

/* Gives those units the user's own object. Returns how many. */
size_t adopt_fresh_objects(Units *units);
