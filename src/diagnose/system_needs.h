/* What a set of files, such as a package or a release, asks of the machine that it runs on. */
#pragma once

#include "base/map.h"
#include "binary/fatbin.h"
#include "report/report.h"

typedef struct {
    const char *name; /* of a version node or a library; NULL if there is none */
    const char *file; /* the first that needs it */
} SystemNeed;

typedef enum {
    FAMILY_GLIBC,
    FAMILY_GLIBCXX,
    FAMILY_CXXABI,
    FAMILY_GCC,
    FAMILY_COUNT
} VersionFamily;

/* A zeroed one needs nothing. */
typedef struct {
    SystemNeed newest[FAMILY_COUNT];
    VEC(SystemNeed) libraries; /* those from outside the set, but for glibc's */
    unsigned manylinux;        /* the first tag that allows its version nodes and symbols */
    unsigned cuda;             /* the release that the driver must know: 12040; or 0 */
    SystemNeed cuda_reason;    /* such as "cuGreenCtxCreate" or "PTX of CUDA 12.4" */
    FatbinEntries architectures;
} SystemNeeds;

/* Adds the needs of BINARY, which is shown as FILE. OWN has the names of the set's own libraries.
 */
void system_needs_add(Arena *arena, SystemNeeds *needs, const Binary *binary, const char *file,
                      const Map *own);

/* Adds the members glibc, libstdcxx, driver, libraries and gpus to OBJECT, and returns that. */
json_t *system_needs_json(const Report *report, const SystemNeeds *needs, json_t *object);
/* "glibc 2.17, driver 525 (CUDA 12), GPUs sm_80"; "" if there is nothing to say. */
const char *system_needs_text(Arena *arena, const SystemNeeds *needs);

/* Whether the system's own library must have this version node, as against a copy in OWN. */
bool is_version_from_system(const VersionNeed *need, const Map *own);
/* The first manylinux tag that allows a file with these libraries to import SYMBOL; mostly 0. */
unsigned manylinux_for_import(const Binary *binary, const Symbol *symbol, const Map *own);

/* The CUDA release that a file with these entries was built with, or 0. Trust only its major part.
 */
unsigned cuda_release_of(const Binary *binary, const FatbinEntries *entries);
