/* Why a link failed, and which command works. */
#pragma once

#include "checks/check.h"
#include "command/command_line.h"

typedef struct {
    Findings findings;   /* none if no rule explains the failure */
    const char *command; /* for a shell: it was tried, and links; or NULL */
    const char *coverage;
} LinkAnalysis;

/* LINE ran in the current folder, and printed MESSAGES. What cannot be read goes into the report.
 */
LinkAnalysis link_analyze(const Check *check, const CommandLine *line, const char *messages);
