/* Runs a tree's build in one private view, as often as it takes to believe the result. */
#pragma once

#include "checks/build/failures.h"
#include "checks/build/loading.h"
#include "checks/predict/configured/levels.h"
#include "runner/run.h"

typedef enum {
    LOOP_CONVERGED,
    LOOP_NEEDS_NEW_VIEW, /* what the build has done so far rests on objects that were too cheap */
    LOOP_NEEDS_ONE_JOB,  /* two recipes have raced for a file, or a failure did not come again */
    LOOP_LIMIT_REACHED,  /* the limit has been reached */
} LoopResult;

typedef struct {
    Prediction *prediction;
    const PrivateView *view;
    Strings command;
    bool is_parallel, is_first_view;
    LevelPolicy *policy;
    UnitCompiler *compiler;
    /* Told of each failure that is proved while the build still runs. May be NULL. */
    void (*failure_proved)(void *data, const BuildFailure *failure);
    void *data;
    /* The rest is set here. */
    BuildResult result;     /* of the last run */
    BuildFailures failures; /* those that count, without any that only follow from others */
    BuildFailures racing;   /* for LOOP_NEEDS_ONE_JOB: those that may be due to the order of jobs */
    BuildSteps links;
    Products products;
    Map located;
    ProductAudit audit;
    Arena *audit_arena;
    const char *stop_reason;
    Strings left_running;
    Map outdated; /* the reused files that were made out of date */
    bool has_failed;
} BuildLoop;

/* ROUNDS must last as long as the check's arena. False if the build tool cannot be started. */
bool build_loop_run(BuildLoop *loop, LoopResult *result, Error *error);
