/* Which source of a built tree needs a symbol, and which has the definition that it lacks. */
#pragma once

#include "checks/predict/prediction.h"
#include "diagnose/diagnose.h"
#include "runner/step.h"
#include "symbols/units.h"

/* All paths are absolute. */
typedef struct {
    Prediction *prediction; /* its text is read when that is first needed */
    Units *units;
    const BuildSteps *links;
    bool has_failed; /* so the build may not have come to every source that it lists */
    bool has_sought_toolkit;
    const Toolkit *toolkit; /* that the configure line names, or NULL */
} BuiltFiles;

/* That of a reused object is told by its name. NULL if there is none. */
const char *source_of_unit(const BuiltFiles *built, const Unit *unit);
/* The same for the object, or archive member, at PATH. */
const char *source_of_built_object(const BuiltFiles *built, const char *path);
/* One that compiles SOURCE, or a file that includes it; or NULL. */
Unit *unit_that_compiles(const BuiltFiles *built, Source *source);

/* The source whose reference to NAME is in HOLDER: an object, a member or a library; or NULL. */
const char *source_that_needs(const BuiltFiles *built, const char *name, const char *holder);

/*
 * Why the tree's definition of NAME is out of reach for USER, a source that may be NULL, in the
 * linked file TARGET. Its state is PROVIDER_UNKNOWN where the binaries tell more than this could.
 */
Provider provider_of(const BuiltFiles *built, const char *name, const char *user,
                     const char *target);
/* A static one in a source that is built, of which the optimizer may leave no trace; or NULL. */
const BuiltDefinition *local_definition(const BuiltFiles *built, const char *name);
