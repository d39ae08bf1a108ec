/*
 * A library is looked for twice: as -lNAME when its user is linked, and by its soname whenever that
 * user is in turn linked against or loaded. The second search ignores -L, and so often fails.
 */
#pragma once

#include "checks/predict/scope.h"

/* Reports each that the second search misses, and returns the REFERENCES that this does not
 * explain. */
OpenReferences report_absent_libraries(const LinkGraph *graph, const OpenReferences *references);
