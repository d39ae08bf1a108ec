/* The units that are compiled whatever their symbols: to learn whether they compile. */
#pragma once

#include "checks/predict/graph.h"

/*
 * Asks for every selected unit if they are few, or with COMPILES_ALL. Otherwise for so many that
 * each set of flags, each name of CUDA's and each header that may be absent meets the compiler.
 */
void request_first_units(LinkGraph *graph, bool compiles_all);
