/* Marks for a recompile the units whose cheap objects may have hidden a failure. */
#pragma once

#include "checks/predict/configured/recompile.h"

void recompile_for_false_success(Recompiles *recompiles);
