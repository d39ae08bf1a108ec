/* Collects what a set of files, such as a package, requires of the machine that it runs on. */
#pragma once

#include "base/map.h"
#include "binary/fatbin.h"
#include "report/report.h"

typedef struct {
    const char *name; /* a version node or a library; NULL if there is none */
    const char *file; /* the first file that needs it */
} SystemNeed;

typedef enum {
    FAMILY_GLIBC,
    FAMILY_GLIBCXX,
    FAMILY_CXXABI,
    FAMILY_GCC,
    FAMILY_COUNT
} VersionFamily;

/* A zeroed value means no requirements. */
typedef struct {
    SystemNeed newest[FAMILY_COUNT];
    VEC(SystemNeed) libraries; /* libraries from outside the set, except glibc's */
    unsigned manylinux;        /* the oldest tag that allows the set's versions and symbols */
    unsigned cuda;             /* the CUDA version that the driver must support: 12040; or 0 */
    SystemNeed cuda_reason;    /* such as "cuGreenCtxCreate" or "PTX of CUDA 12.4" */
    FatbinEntries architectures;
} SystemNeeds;

/*
 * Adds the requirements of BINARY, whose name in reports is FILE. OWN holds the sonames of the
 * set's own libraries.
 */
void system_needs_add(Arena *arena, SystemNeeds *needs, const Binary *binary, const char *file,
                      const Map *own);

/* Raises the library and driver versions of HIGHEST to those of NEEDS, where they are lower. */
void system_needs_raise(SystemNeeds *highest, const SystemNeeds *needs);

/* Adds the members glibc, libstdcxx, driver, libraries and gpus to OBJECT, and returns OBJECT. */
json_t *system_needs_json(const Report *report, const SystemNeeds *needs, json_t *object);
/* Returns a summary such as "glibc 2.17, driver 525 (CUDA 12), GPUs sm_80", or "". */
const char *system_needs_text(Arena *arena, const SystemNeeds *needs);

/* Returns whether a system library must provide this version node, rather than a copy in OWN. */
bool is_version_from_system(const VersionNeed *need, const Map *own);
/* Returns the oldest manylinux tag that allows BINARY to import SYMBOL; 0 if every tag does. */
unsigned manylinux_for_import(const Binary *binary, const Symbol *symbol, const Map *own);

/*
 * Returns the CUDA version that BINARY, with these fat binary ENTRIES, was built with; or 0. Only
 * the major version is reliable.
 */
unsigned cuda_release_of(const Binary *binary, const FatbinEntries *entries);
