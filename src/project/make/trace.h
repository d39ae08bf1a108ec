/* Reads a plan from what make prints in a dry run. */
#pragma once

#include "project/plan.h"

/* What make is told to print for a file that it has no rule for. */
#define NO_RULE_RECIPE ": cuda-probe-no-rule"

/* Options that every $(MAKE) is given, since make remakes makefiles even under -n. */
#define KEEP_MAKEFILES "-o Makefile -o config.status"

/* OUTPUT is that of `make -n -w --trace`, run in TOP. */
Plan *plan_of_trace(Arena *arena, const char *top, const char *output);
