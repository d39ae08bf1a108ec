/* What is wrong with a plan as such, before anything is compiled. */
#pragma once

#include "checks/check.h"
#include "project/build.h"

/* Reports the steps that come before their inputs, and all that keeps the plan from being whole. */
void check_plan(const Check *check, PlannedBuild *build);
