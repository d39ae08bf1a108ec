/* Open MPI's components in a log: which one is broken, and whether it can be left out. */
#pragma once

#include "checks/explain/log.h"
#include "diagnose/diagnose.h"

/* A component's sources are named after it. NULL for any other file. */
const char *component_named_in(Arena *arena, const char *source);
/* Where the file's path did not name a component, the symbol or the source's name may. */
void name_components(Arena *arena, UnresolvedSymbols *undefs);

/* Adds the ways around each broken component to the findings and to the report. */
void advise_on_components(Report *report, const Log *log);

/* For the component of a FINDING that strikes at run time: how to run without it. Else NULL. */
const char *how_to_run_without(Arena *arena, const Log *log, const Finding *finding);
