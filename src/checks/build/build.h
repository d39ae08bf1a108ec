/* cuda-probe build: runs a real build, explains its failed steps, and audits what it linked. */
#pragma once

#include "checks/check.h"

/* The tree that was built. */
typedef struct {
    const char *dir; /* its build directory; NULL if the build system is not recognized */
    Strings make_variables;
    bool was_up_to_date;
} BuiltTree;

/*
 * Runs ARGV and reports on it. Returns false if it cannot be started. OUTPUT_TO_STDERR redirects
 * the build's standard output, so that ours holds only the report.
 */
bool check_build(const Check *check, const Strings *argv, bool output_to_stderr, BuiltTree *tree,
                 Error *error);
