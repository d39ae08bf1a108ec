/* What a link's options mean for its symbols. */
#pragma once

#include "resolve/linker/state.h"

/* Fills in all of JOB but its inputs and its machine. */
void job_apply_options(Linker *linker, LinkJob *job, const LinkOptions *options);
