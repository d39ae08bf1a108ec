/* Make brings a stale Makefile up to date before it builds, so a plan must be made after that too.
 */
#pragma once

#include "project/build.h"

/*
 * Runs Automake and config.status in the mirror, where make would. If configure itself would run
 * again, that takes too long, and BUILD is marked as stale instead.
 */
void automake_refresh(PlannedBuild *build);
