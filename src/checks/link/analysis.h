/* Why a command that was run in the current folder failed, and which command works. */
#pragma once

#include "checks/check.h"
#include "checks/link/request.h"

typedef struct {
    Findings findings;
    const char *failure; /* why there are none */
    const char *command; /* for a shell: it was tried, and links; or NULL */
    const char *coverage;
    const Project *project; /* that the fixes are worded for, or NULL */
} LinkAnalysis;

/* What cannot be read goes into the report. */
LinkAnalysis link_analyze(const Check *check, const LinkRequest *request);

/* compile.c: the same for the sources of a command. Without its messages, they are compiled again.
 */
LinkAnalysis compile_analyze(const Check *check, const LinkRequest *request);
