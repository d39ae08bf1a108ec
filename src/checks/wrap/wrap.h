/* cuda-probe build: runs a whole build, explains the steps that failed, and audits what it made. */
#pragma once

#include "checks/predict/predict.h"

/* The tree that was built. */
typedef struct {
    PredictRequest request; /* that plans it; with no folder if it is of no kind that we know */
    bool was_up_to_date;
} WrappedTree;

/* False if ARGV cannot be started. With OUTPUT_TO_STDERR, standard output is for the report alone.
 */
bool wrap_build(const Check *check, const Strings *argv, bool output_to_stderr, WrappedTree *tree,
                Error *error);
