/* Picks from the many tests that fail in any configure step those that have decided something. */
#pragma once

#include "diagnose/configure/absence.h"

typedef struct {
    const ConfigureLog *log;
    const ConfigureTest *test; /* NULL if none has decided it */
    Absence absence;
    /* These are NULL if the step has stopped. */
    const Feature *dropped;
    const char *request;  /* the argument that asked for it */
    const char *evidence; /* that it is off */
} ConfigureFault;

typedef VEC(ConfigureFault) ConfigureFaults;

/* Why the step has stopped. Its log is NULL if it has not, as far as LOG shows. */
ConfigureFault fault_that_stopped(Arena *arena, const ConfigureLog *log);

/*
 * Whether the step has gone on without FEATURE, which REQUEST asked for. A sub-package may have its
 * own reasons to, so with IS_PART only a failed test counts. The fault's log is NULL if it has not.
 */
ConfigureFault fault_that_dropped(Arena *arena, const ConfigureLog *log, const Feature *feature,
                                  const char *request, bool is_part);

/* Both kinds, for a step of which only LOG is known. */
ConfigureFaults faults_in_log(Arena *arena, const ConfigureLog *log);
