/* Lists the kernels and device functions that a file's device code defines. */
#pragma once

#include "binary/fatbin.h"
#include "checks/diff/upgrade.h"

typedef struct {
    Names names;     /* tagged with their RemovedKind; a name repeats if two units define it */
    bool is_partial; /* some unit has neither machine code nor PTX */
} DeviceSymbols;

/* Unpacks ENTRIES in parallel, and keeps only their names, in ARENA. */
bool device_names_read(const Context *context, Arena *arena, const FatbinEntries *entries,
                       DeviceSymbols *symbols, Error *error);
