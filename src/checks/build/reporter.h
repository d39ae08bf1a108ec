/* What the diagnosis of a build's failures and the audit of its products share. */
#pragma once

#include "checks/link/analysis.h"
#include "runner/step.h"

typedef struct {
    const Check *check;
    /* These are known to `predict` alone, which reports by the sources of a tree. */
    Project *tree;
    const TreeKnowledge *knowledge;
    /* That of the first finding, or NULL. */
    const Project *project;
} Reporter;

/* The file at the absolute PATH, as the report is to name it. */
const char *reporter_path(const Reporter *reporter, const char *path);
/* "linking app in build/src". */
const char *reporter_title(const Reporter *reporter, const BuildStep *step);
/* The files of FINDING are as seen from DIR. With a tree, it names them from the top of that. */
void reporter_adjust_paths(const Reporter *reporter, const char *dir, Finding *finding);
/* With a tree, the build file that lists the sources of LINK; else NULL. */
const char *reporter_build_file(const Reporter *reporter, const BuildStep *link);
