/*
 * Finds the broken components in a log, and whether they can be left out. A component is an
 * optional part of a project.
 */
#pragma once

#include "checks/explain/contents.h"
#include "diagnose/diagnose.h"

/*
 * Returns the component that the SOURCE in a compiler's message belongs to, or NULL. BEFORE is the
 * log up to the message. If the component is not Open MPI's, its project becomes the project of
 * LOG.
 */
const char *component_of_source(Arena *arena, Log *log, const char *source, Span before);
/* Infers the component of each symbol that has none, from its name or the name of its source. */
void name_components(Arena *arena, UnresolvedSymbols *undefs);

/* Adds advice on how to build without the broken components to the findings and to the report. */
void advise_on_components(Report *report, const Log *log);

/*
 * If FINDING is a run-time failure of a component, returns how to run without that component.
 * Otherwise returns NULL.
 */
const char *how_to_run_without(Arena *arena, const Log *log, const Finding *finding);
