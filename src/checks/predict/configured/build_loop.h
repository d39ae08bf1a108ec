/* Runs a tree's build repeatedly in one private view, until the result can be trusted. */
#pragma once

#include "checks/build/failures.h"
#include "checks/build/loading.h"
#include "checks/predict/configured/levels.h"
#include "runner/run.h"

typedef enum {
    LOOP_CONVERGED,
    LOOP_NEEDS_NEW_VIEW, /* files in this view were derived from objects that were too cheap */
    LOOP_NEEDS_ONE_JOB,  /* two recipes raced for a file, or a failure did not recur */
    LOOP_LIMIT_REACHED,
} LoopResult;

typedef struct {
    Prediction *prediction;
    const PrivateView *view;
    Strings command;
    bool is_parallel, is_first_view;
    LevelPolicy *policy;
    UnitCompiler *compiler;
    /* Optional. Called for each failure that is proved while the build is still running. */
    void (*failure_proved)(void *data, const BuildFailure *failure);
    void *data;
    /* The remaining members are results. */
    BuildResult result;     /* the result of the last run */
    BuildFailures failures; /* the real failures, without those that only follow from others */
    BuildFailures racing;   /* for LOOP_NEEDS_ONE_JOB: the failures that may be races */
    BuildSteps links;
    Products products;
    Map located;
    ProductAudit audit;
    Arena *audit_arena;
    const char *stop_reason;
    Strings left_running;
    Map outdated; /* the reused files that we made out of date */
    bool has_failed;
} BuildLoop;

/* Returns false if the build tool cannot start. LOOP must live as long as the check's arena. */
bool build_loop_run(BuildLoop *loop, LoopResult *result, Error *error);
