/* Tries one configure command in a private view, and predicts the build that follows from it. */
#pragma once

#include "checks/check.h"
#include "checks/predict/request.h"
#include "project/configure_line.h"

/* Ordered from worst to best. */
typedef enum {
    ATTEMPT_UNCHECKED, /* the configure step could not be run to completion */
    ATTEMPT_STOPPED,
    ATTEMPT_DROPPED_FEATURE,
    ATTEMPT_BUILD_FAILS,
    ATTEMPT_PASSED,
} AttemptResult;

typedef struct {
    Finding *finding;
    Fixes remedies; /* configure arguments that may fix it without losing a feature, best first */
} AttemptError;

typedef struct {
    AttemptResult result;
    size_t test_count; /* the number of tests that the configure step ran */
    Report *report;    /* its configure_flags are the safe ones from flags.c */
    VEC(AttemptError) errors;
} ConfigureAttempt;

/* Returns false if LINE or its build cannot be started. All memory is freed, except for ATTEMPT. */
bool attempt_line(const Check *check, const PredictRequest *request, const ConfigureLine *line,
                  ConfigureAttempt *attempt, Error *error);
