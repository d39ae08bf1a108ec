/* Shows the shared diagnosis a build that has not happened, as if its files existed. */
#pragma once

#include "checks/predict/scope.h"
#include "diagnose/diagnose.h"

/* For the messages that a tool of the planned build will give. */
Evidence evidence_of_plan(const Prediction *prediction);

/* Adds the objects and libraries in SCOPE, and the installed libraries that may have UNDEFS. */
void evidence_add_scope(Evidence *evidence, const LinkGraph *graph, const SymbolScope *scope,
                        const UnresolvedSymbols *undefs);

/* Adds those of OBJECTS that have been compiled. */
void evidence_add_objects(Evidence *evidence, const LinkGraph *graph,
                          const PlannedObjects *objects);

/* As reports call it: an object goes by its source. */
const char *file_shown(const LinkGraph *graph, const LinkFile *file);
/* The component that OBJECT is part of, or all of whose objects TARGET has; or NULL. */
const char *component_of_object(const LinkGraph *graph, const PlannedObject *object);
const char *component_of_target(const LinkGraph *graph, const LinkTarget *target);
/* A finding's detail: which of DIRS, that are paths of the mirror, a reader would not take for
 * granted. */
const char *places_searched(const LinkGraph *graph, const Strings *dirs);
