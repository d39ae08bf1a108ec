/* Finds the causes of a fault of a configure step. Private to this directory. */
#pragma once

#include "diagnose/configure/faults.h"
#include "diagnose/configure/step.h"
#include "report/report.h"

/* A finding, and what it shows to be missing. */
typedef struct {
    Finding finding;
    MissingItem missing;
    const char *variable; /* the CMake variable that was set to NOTFOUND, or NULL */
    const char *soname;   /* the library that a test program could not load, or NULL */
} FaultCause;

typedef VEC(FaultCause) FaultCauses;

/*
 * Returns at least one cause. A finding's message is NULL if all that is known is that a feature is
 * off.
 */
FaultCauses causes_of_fault(const ConfigureStep *step, const ConfigureFault *fault);

/* Returns the feature whose version the error or the last warnings reject, or NULL. */
const Feature *refused_feature(Arena *arena, const ConfigureFault *fault);
/* Returns a message of the configure step on one line, and shortened for quoting. */
const char *on_one_line(Arena *arena, const char *text);
