/* A unit that its compiler refuses is an error. One that could not be tried is unchecked. */
#pragma once

#include "checks/predict/graph.h"

void report_failed_units(const LinkGraph *graph);
