/* Flags that a tool refuses. */
#pragma once

#include "checks/link/failure.h"
#include "checks/link/revision.h"

/* nvcc stops at the first flag that it does not know. Adds what it would say of the others. */
void flags_predict_rejections(Arena *arena, const CommandLine *line, Diagnostics *diagnostics);

/* Drops what the tools cannot do, where only a trial can tell whether the link needs it. */
void flags_revise(const LinkFailure *failure, Revision *revision);

/* If nvcc has refused an architecture: tells EVIDENCE which it takes, and which LINE asks for. */
void flags_add_architectures(const CommandLine *line, const Diagnostics *diagnostics,
                             Evidence *evidence);
