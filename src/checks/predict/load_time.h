/* What the loader will miss of the symbols that the planned links leave to it. */
#pragma once

#include "checks/predict/scope.h"

/* Adds to OPEN those of DEFERRED, which come target by target, that some process does not meet. */
void add_open_at_load(ScopeFinder *finder, const OpenReferences *deferred, OpenReferences *open);
