/* Promotes the units whose cheap objects may have caused a failure. See promotion.h. */
#pragma once

#include "checks/predict/configured/recompile.h"

/* The reduced units that may be why a link has failed. */
void recompile_for_link_failure(Recompiles *recompiles, const BuildFailure *failure);
/* Those that may be why the output of LINK lacks NAMES, or else a library, when it is loaded. */
void recompile_for_load_failure(Recompiles *recompiles, const BuildStep *link,
                                const Strings *names);
