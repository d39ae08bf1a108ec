/* cuda-probe build: runs a whole build, explains the steps that failed, and audits what it made. */
#pragma once

#include "checks/check.h"

/* The tree that was built. */
typedef struct {
    const char *dir; /* its build folder; NULL if it is of no kind that we know */
    Strings make_variables;
    bool was_up_to_date;
} BuiltTree;

/* False if ARGV cannot be started. With OUTPUT_TO_STDERR, standard output is for the report alone.
 */
bool check_build(const Check *check, const Strings *argv, bool output_to_stderr, BuiltTree *tree,
                 Error *error);
