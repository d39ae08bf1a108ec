/* Open MPI's components in a log: which one is broken, and whether it can be left out. */
#pragma once

#include "checks/explain/scene.h"

/* Where the file's path did not name a component, the symbol or the source's name may. */
void name_components(Arena *arena, UnresolvedSymbols *undefs);

/* Adds the ways around each broken component to the findings and to the report. */
void advise_on_components(Report *report, const Log *log);
