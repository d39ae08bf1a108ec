/* Applies the options of a link to its LinkJob: search directories, symbols and export rules. */
#pragma once

#include "resolve/linker/state.h"

/* Fills in everything in JOB except its inputs and its machine. */
void job_apply_options(Linker *linker, LinkJob *job, const LinkOptions *options);
