/* Why a command that was run in the current folder failed, and which command works. */
#pragma once

#include "checks/check.h"
#include "command/command_line.h"
#include "project/project.h"

typedef struct {
    const CommandLine *line;
    const char *messages; /* what it printed; "" if that was not kept */
    const char *when;     /* for the findings, or NULL */
    /* If it did link: the names that the loader will not find for its output. Else NULL. */
    const Strings *unresolved;
} LinkRequest;

typedef struct {
    Findings findings;
    const char *failure; /* why there are none */
    const char *command; /* for a shell: it was tried, and links; or NULL */
    const char *coverage;
    const Project *project; /* that the fixes are worded for, or NULL */
} LinkAnalysis;

/* What cannot be read goes into the report. */
LinkAnalysis link_analyze(const Check *check, const LinkRequest *request);

/* compile.c: the same for the sources of a command, which are compiled again for their messages. */
LinkAnalysis compile_analyze(const Check *check, const LinkRequest *request);
