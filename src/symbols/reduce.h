/* Removes options that slow a compile down but rarely decide whether the build succeeds. */
#pragma once

#include "symbols/exec_context.h"
#include "symbols/memo.h"

typedef struct {
    Arguments arguments;
    unsigned reductions; /* the REDUCED_* flags (units.h) that were applied */
} ReducedCommand;

/*
 * Applies each of the ALLOWED reductions that is safe for LINE. Applies none if the compiler
 * rejects the options that would be removed, because that error must not be hidden. PROBES
 * remembers which options each driver accepts. Thread-safe.
 */
ReducedCommand reduce_command(Memo *probes, const ExecContext *exec, const CommandLine *line,
                              unsigned allowed);

/* Returns the GPU architecture options of an nvcc command, sorted and joined by spaces. */
const char *architecture_options(Arena *arena, const CommandLine *line);
