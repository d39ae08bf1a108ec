/* Names files in findings: `build` from the current directory, `predict` from the tree's top. */
#pragma once

#include "checks/link/analysis.h"
#include "runner/step.h"

typedef struct {
    const Check *check;
    /* These two are set only by `predict`. */
    Project *tree;
    const BuildHooks *hooks;
    /* The project of the first analyzed step, or NULL. */
    const Project *project;
} Reporter;

/* Returns the absolute PATH in the form in which the report shows it. */
const char *reporter_path(const Reporter *reporter, const char *path);
/* Returns a phrase such as "linking app in build/src". */
const char *reporter_title(const Reporter *reporter, const BuildStep *step);
/*
 * Adjusts the paths in FINDING, which are relative to DIR. With a tree, they become relative to its
 * top, and objects are replaced by their sources.
 */
void reporter_adjust_paths(const Reporter *reporter, const char *dir, Finding *finding);
/* Returns the build file that lists the sources of LINK, or NULL if there is no tree. */
const char *reporter_build_file(const Reporter *reporter, const BuildStep *link);
