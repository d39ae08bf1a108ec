/* Relates the objects and symbols of a finished build to the sources in its tree. */
#pragma once

#include "checks/predict/prediction.h"
#include "diagnose/diagnose.h"
#include "runner/step.h"
#include "symbols/units.h"

/* All paths are absolute. */
typedef struct {
    Prediction *prediction; /* its sources are read on first use */
    Units *units;
    const BuildSteps *links;
    bool has_failed; /* the build failed, so it may not have reached every source */
    bool has_sought_toolkit;
    const Toolkit *toolkit; /* the toolkit named in the configure arguments, or NULL */
} BuiltFiles;

/* Returns the source of UNIT, or NULL. For a reused object, it is guessed from the file name. */
const char *source_of_unit(const BuiltFiles *built, const Unit *unit);
/* Returns the source of the object or archive member at PATH, or NULL. */
const char *source_of_built_object(const BuiltFiles *built, const char *path);
/* Returns a unit that compiles SOURCE or a file that includes it, or NULL. */
Unit *unit_that_compiles(const BuiltFiles *built, Source *source);

/* Returns the source of the reference to NAME in HOLDER (an object, member or library), or NULL. */
const char *source_that_needs(const BuiltFiles *built, const char *name, const char *holder);

/*
 * Explains why the tree's definition of NAME does not reach the linked file TARGET. USER is the
 * referencing source, or NULL. Returns PROVIDER_UNKNOWN if the binaries will give a better answer.
 */
Provider provider_of(const BuiltFiles *built, const char *name, const char *user,
                     const char *target);
/* Returns a static definition of NAME in a built source, which the object may not show, or NULL. */
const BuiltDefinition *local_definition(const BuiltFiles *built, const char *name);
