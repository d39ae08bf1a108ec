/* Tells compiles and links from the other commands of a recipe. */
#pragma once

#include "project/plan.h"

/* Adds to the plan what COMMAND, run in DIR for TARGET, does. True if it compiles or links. */
bool plan_add_step(Arena *arena, Plan *plan, const char *dir, const char *target,
                   RecipeCommand command);
