/*
 * Reads the CUDA device code that is embedded in a host binary. nvcc embeds one container for each
 * translation unit. A container has an entry for each GPU architecture and kind of code: machine
 * code (a cubin), PTX, or LTO IR.
 */
#pragma once

#include "binary/binary.h"
#include "binary/fatbin_format.h"

/*
 * Appends to ENTRIES the entries of an object, shared library or program, or of an archive's
 * members. Only the headers are read. A file without device code is not an error.
 */
bool fatbin_read(Arena *arena, const Binary *host, FatbinEntries *entries, Error *error);

/* Reads a DEVICE_CUBIN entry as an object called NAME. Returns NULL on failure. */
Binary *fatbin_cubin(Arena *arena, const FatbinEntry *entry, const char *name, Error *error);

/* Returns nvcc's name for the entry: "sm_90a" for a cubin, "compute_90" for PTX, or "lto_90". */
const char *fatbin_entry_name(Arena *arena, const FatbinEntry *entry);
/* Returns one entry for each distinct architecture and kind of code, in ascending SM order. */
FatbinEntries fatbin_architectures(Arena *arena, const FatbinEntries *entries);
/* Returns the names of fatbin_architectures(): cubins first, then PTX, then LTO. */
Strings fatbin_architecture_names(Arena *arena, const FatbinEntries *entries);
/* Returns whether a GPU with this SM can run the entry, directly or by JIT compilation. */
bool fatbin_entry_runs_on(const FatbinEntry *entry, unsigned sm);

/*
 * Returns the CUDA version that compiled the entry (12060 for 12.6), or 0 if it is unknown. For
 * PTX, this is also the version that a driver must support to compile it.
 */
unsigned fatbin_entry_release(const FatbinEntry *entry);

/* Parses "sm_90", "compute_90a", "90" or "9.0". Returns false for anything else. */
bool gpu_arch_parse(const char *text, GpuArch *arch);
