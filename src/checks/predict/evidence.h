/* Shows the shared diagnosis a link that has not happened, as if its files existed. */
#pragma once

#include "checks/predict/resolve.h"
#include "diagnose/diagnose.h"

/* The objects and libraries in SCOPE, and the installed libraries that may have UNDEFS. */
Evidence evidence_for(const Resolver *resolver, const Scope *scope,
                      const UnresolvedSymbols *undefs);
