/* Marks for a recompile the units whose cheap objects may have caused a failure. */
#pragma once

#include "checks/predict/configured/recompile.h"

/* Marks the units that may have caused FAILURE, which is a failed link. */
void recompile_for_link_failure(Recompiles *recompiles, const BuildFailure *failure);
/* Marks the units that may be why the output of LINK has undefined NAMES or lacks a library. */
void recompile_for_load_failure(Recompiles *recompiles, const BuildStep *link,
                                const Strings *names);
