/* Handles flags that a tool rejects. */
#pragma once

#include "checks/link/failure.h"
#include "checks/link/revision.h"

/*
 * nvcc stops at the first flag that it does not know. This adds diagnostics for the others that it
 * would reject.
 */
void flags_predict_rejections(Arena *arena, const CommandLine *line, Diagnostics *diagnostics);

/*
 * Removes or respells the arguments that a tool rejected. The next trial shows whether the link
 * needed them.
 */
void flags_revise(const LinkFailure *failure, Revision *revision);

/*
 * If nvcc has rejected an architecture, adds to EVIDENCE the architectures that it supports and
 * those that LINE asks for.
 */
void flags_add_architectures(const CommandLine *line, const Diagnostics *diagnostics,
                             Evidence *evidence);
