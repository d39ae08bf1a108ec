/* The device code of the audited files. */
#pragma once

#include "binary/fatbin.h"
#include "checks/audit/state.h"

/* Holds each file against the run's GPUs, if it has any. */
void device_code_check(Audit *audit);

/* The names of the entries, each once: machine code first, and by rising SM. */
Strings device_code_architectures(Arena *arena, const FatbinEntries *entries);
/* The CUDA release that a file with these entries was built with, or 0. Trust only its major part.
 */
unsigned device_code_release(const Module *module, const FatbinEntries *entries);
