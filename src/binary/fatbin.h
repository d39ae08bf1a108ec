/*
 * The device code inside a host file. nvcc embeds one container for each compiled unit, and each
 * container has one entry for each architecture: machine code (a cubin), PTX, or LTO code.
 */
#pragma once

#include "binary/binary.h"

#define FATBIN_OPENING "\x50\xed\x55\xba\x01" /* the first bytes of a container */

enum { FATBIN_UNPACKED_LIMIT_MIB = 1024 }; /* for one entry */

typedef struct {
    unsigned sm; /* 90 for sm_90 */
    char suffix; /* 'a': for this GPU alone. 'f': for its family. Otherwise 0 */
} GpuArch;

typedef enum { DEVICE_OTHER, DEVICE_PTX, DEVICE_CUBIN, DEVICE_LTO } DeviceCodeKind;
typedef enum { COMPRESSION_NONE, COMPRESSION_LZ4, COMPRESSION_ZSTD } Compression;

typedef struct {
    DeviceCodeKind kind;
    GpuArch arch;
    size_t container;     /* counted from 0; the entries of one follow each other */
    bool is_relocatable;  /* from __nv_relfatbin, as compiled by -rdc, and not from .nv_fatbin */
    unsigned ptx_version; /* 86 for PTX ISA 8.6; of a DEVICE_PTX entry only */
    Compression compression;
    Bytes payload; /* as stored */
    uint64_t unpacked_size;
} FatbinEntry;

typedef VEC(FatbinEntry) FatbinEntries;

/*
 * Adds the entries of an object, shared library or program, or of an archive's members. Only their
 * headers are read. A file without device code adds none.
 */
bool fatbin_read(Arena *arena, const Binary *host, FatbinEntries *entries, Error *error);
/* The same for the bytes of one section, or of a .fatbin file. */
bool fatbin_parse(Arena *arena, Bytes bytes, bool is_relocatable, FatbinEntries *entries,
                  Error *error);

/* The entry's code: an ELF file for a cubin, text for PTX. */
bool fatbin_unpack(Arena *arena, const FatbinEntry *entry, Bytes *code, Error *error);
/* A DEVICE_CUBIN entry as an object called NAME, with its symbols; NULL on failure. */
Binary *fatbin_cubin(Arena *arena, const FatbinEntry *entry, const char *name, Error *error);

/* As nvcc spells it: "sm_90a" for a cubin, "compute_90" for PTX, "lto_90". */
const char *fatbin_entry_name(Arena *arena, const FatbinEntry *entry);
/* One entry for each architecture and kind of code that occurs, by rising SM. */
FatbinEntries fatbin_architectures(Arena *arena, const FatbinEntries *entries);
/* The names of those, with machine code first. */
Strings fatbin_architecture_names(Arena *arena, const FatbinEntries *entries);
/* Whether a GPU of this SM can run the entry, as it is or once the driver has compiled it. */
bool fatbin_entry_runs_on(const FatbinEntry *entry, unsigned sm);

/* The CUDA release that made it, and that a driver must know to compile PTX: 12060. 0 if unknown.
 */
unsigned fatbin_entry_release(const FatbinEntry *entry);

/* Reads "sm_90", "compute_90a", "90" or "9.0". */
bool gpu_arch_parse(const char *text, GpuArch *arch);
