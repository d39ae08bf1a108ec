/* One configure line, run in a private view with the build that follows from it. */
#pragma once

#include "checks/check.h"
#include "checks/predict/request.h"
#include "project/configure_line.h"

/* From the worst to the best. */
typedef enum {
    ATTEMPT_UNCHECKED, /* the configure step could not be run to its end */
    ATTEMPT_STOPPED,
    ATTEMPT_DROPPED_FEATURE,
    ATTEMPT_BUILD_FAILS,
    ATTEMPT_PASSED,
} AttemptResult;

typedef struct {
    Finding *finding;
    Fixes remedies; /* that keep every feature, the most promising first */
} AttemptError;

typedef struct {
    AttemptResult result;
    size_t test_count; /* of the configure step */
    Report *report;    /* its flags are those that the rules for safe flags allow */
    VEC(AttemptError) errors;
} ConfigureAttempt;

/* Only its result stays in the check's arena. False if LINE or its build cannot be started. */
bool attempt_line(const Check *check, const PredictRequest *request, const ConfigureLine *line,
                  ConfigureAttempt *attempt, Error *error);
