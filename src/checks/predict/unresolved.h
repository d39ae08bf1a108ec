/* From the references that stayed open to findings. */
#pragma once

#include "checks/predict/scope.h"

void report_unresolved(const LinkGraph *graph, OpenReferences *references);
