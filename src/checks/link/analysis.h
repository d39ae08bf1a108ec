/*
 * Explains why a command that was run in the current directory failed, and finds a command that
 * works.
 */
#pragma once

#include "checks/check.h"
#include "checks/link/request.h"

typedef struct {
    Findings findings;
    const char *failure; /* the reason to show if there are no findings */
    const char *command; /* a shell command that was tried and links, or NULL */
    const char *coverage;
    const Project *project; /* the project that the fixes are worded for, or NULL */
} LinkAnalysis;

/* Analyzes a failed link. Files that cannot be read are reported as unchecked. */
LinkAnalysis link_analyze(const Check *check, const LinkRequest *request);

/*
 * Analyzes a failed compile (compile.c). If its messages were not kept, its sources are compiled
 * again.
 */
LinkAnalysis compile_analyze(const Check *check, const LinkRequest *request);
