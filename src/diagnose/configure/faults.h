/*
 * Many tests fail in every configure step. This picks the test that stopped the step, or that made
 * it drop a requested feature.
 */
#pragma once

#include "diagnose/configure/missing_item.h"

typedef struct {
    const ConfigureLog *log;
    const ConfigureTest *test; /* the test that caused the fault, or NULL */
    MissingItem missing;
    /* These are NULL if the step stopped, rather than dropped a feature. */
    const Feature *dropped;
    const char *request;  /* the argument that requested the feature */
    const char *evidence; /* a sentence on what shows that the feature is off, or NULL */
} ConfigureFault;

typedef VEC(ConfigureFault) ConfigureFaults;

/* Returns why the step stopped. The result's `log` is NULL if LOG shows no stop. */
ConfigureFault fault_that_stopped(Arena *arena, const ConfigureLog *log);

/*
 * Returns the fault if the step continued without FEATURE, which the argument REQUEST asked for.
 * Otherwise the result's `log` is NULL. IS_PART means that LOG is a sub-package's. That may have
 * its own reasons to omit the feature, so only a failed test counts there.
 */
ConfigureFault fault_that_dropped(Arena *arena, const ConfigureLog *log, const Feature *feature,
                                  const char *request, bool is_part);

/* Returns the faults of both kinds, for a step of which only LOG is known. */
ConfigureFaults faults_in_log(Arena *arena, const ConfigureLog *log);
