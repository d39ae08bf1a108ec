/* Why the deciding test of a configure step has failed. Private to this folder. */
#pragma once

#include "diagnose/configure/faults.h"
#include "diagnose/configure/step.h"
#include "report/report.h"

/* A finding, and what it has shown to be missing. */
typedef struct {
    Finding finding;
    Absence absence;
    const char *variable; /* in which CMake has stored NOTFOUND for it; or NULL */
    const char *soname;   /* that a test program could not load; or NULL */
} FaultCause;

typedef VEC(FaultCause) FaultCauses;

/* At least one. A finding's message is NULL if nothing is known but that a feature is off. */
FaultCauses causes_of_fault(const ConfigureStep *step, const ConfigureFault *fault);

/* The one whose release the step complains of, in its error or just before; or NULL. */
const Feature *refused_feature(Arena *arena, const ConfigureFault *fault);
/* A message of the step's, shortened to be quoted. */
const char *on_one_line(Arena *arena, const char *text);

/* fault_fixes.c: puts the changes to the configure line before the other fixes of CAUSE. */
void add_remedies(const ConfigureStep *step, const ConfigureFault *fault, FaultCause *cause);
