/* The layout of a fat binary: splits its containers into entries, and decompresses them. */
#pragma once

#include "base/file.h"

#include <stdint.h>

#define FATBIN_OPENING "\x50\xed\x55\xba\x01" /* the first bytes of a container */

enum { FATBIN_UNPACKED_LIMIT_MIB = 1024 }; /* for one entry */

typedef struct {
    unsigned sm; /* 90 for sm_90 */
    char suffix; /* 'a' for architecture-specific code, 'f' for family-specific code, or 0 */
} GpuArch;

typedef enum { DEVICE_OTHER, DEVICE_PTX, DEVICE_CUBIN, DEVICE_LTO } DeviceCodeKind;
typedef enum { COMPRESSION_NONE, COMPRESSION_LZ4, COMPRESSION_ZSTD } Compression;

typedef struct {
    DeviceCodeKind kind;
    GpuArch arch;
    size_t container;     /* its container's index; a container's entries are consecutive */
    bool is_relocatable;  /* from the section __nv_relfatbin (-rdc), and not .nv_fatbin */
    unsigned ptx_version; /* for DEVICE_PTX: 86 for PTX ISA 8.6 */
    Compression compression;
    Bytes payload; /* as stored, which may be compressed */
    uint64_t unpacked_size;
} FatbinEntry;

typedef VEC(FatbinEntry) FatbinEntries;

/* Appends to ENTRIES the entries in BYTES, the contents of one section or of a .fatbin file. */
bool fatbin_parse(Arena *arena, Bytes bytes, bool is_relocatable, FatbinEntries *entries,
                  Error *error);

/* Sets CODE to the entry's decompressed code: an ELF file for a cubin, or text for PTX. */
bool fatbin_unpack(Arena *arena, const FatbinEntry *entry, Bytes *code, Error *error);
