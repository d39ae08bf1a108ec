/* Promotes the units whose cheap objects may have hidden a failure. See promotion.h. */
#pragma once

#include "checks/predict/configured/recompile.h"

/* Those whose objects may let a link succeed that the planned ones would fail. */
void recompile_for_false_success(Recompiles *recompiles);
