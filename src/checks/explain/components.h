/* The optional parts of a project in a log: which one is broken, and whether it can be left out. */
#pragma once

#include "checks/explain/contents.h"
#include "diagnose/diagnose.h"

/*
 * The optional part that a compiler's SOURCE belongs to, or NULL. BEFORE is the log up to the
 * message. If the part is of another project than Open MPI, that becomes the project of LOG.
 */
const char *component_of_source(Arena *arena, Log *log, const char *source, Span before);
/* Where the file's path did not name a component, the symbol or the source's name may. */
void name_components(Arena *arena, UnresolvedSymbols *undefs);

/* Adds the ways around each broken component to the findings and to the report. */
void advise_on_components(Report *report, const Log *log);

/* For the component of a FINDING that strikes at run time: how to run without it. Else NULL. */
const char *how_to_run_without(Arena *arena, const Log *log, const Finding *finding);
