/* Promotes the units whose cheap objects may have caused a failure. See promotion.h. */
#pragma once

#include "checks/predict/configured/recompile.h"

/* The reduced units that may be why a link has failed. */
bool promote_for_link(Promotions *promotions, const BuildFailure *failure);
/* Those that may be why the output of LINK lacks NAMES, or else a library, when it is loaded. */
bool promote_for_load(Promotions *promotions, const BuildStep *link, const Strings *names);
