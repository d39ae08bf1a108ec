/* Takes out of a compile the options that cost time and do not change whether the build works. */
#pragma once

#include "symbols/exec_context.h"
#include "symbols/memo.h"

typedef struct {
    Arguments arguments;
    unsigned reductions; /* the REDUCED_* of units.h that were made */
} ReducedCommand;

/*
 * Makes those of the ALLOWED reductions that LINE leaves room for. It makes none unless the
 * compiler accepts the options that they take out. Any thread may call it.
 */
ReducedCommand reduce_command(Memo *probes, const CommandSetting *exec, const CommandLine *line,
                              unsigned allowed);

/* The options of an nvcc command that choose its architectures, as one text. */
const char *architecture_options(Arena *arena, const CommandLine *line);
