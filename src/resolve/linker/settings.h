/* What a link's options mean for its symbols, and which of them the model cannot answer for. */
#pragma once

#include "resolve/linker/state.h"

/* Fills in all of JOB but its inputs and its machine. */
void job_apply_options(Linker *linker, LinkJob *job, const CommandLine *line,
                       const LinkOptions *options);

/* Records the first thing in JOB that only the real linker can decide. */
void job_leave_to_linker(LinkJob *job, const char *what);
