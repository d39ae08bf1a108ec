/* cuda-probe audit: will everything in an installed tree load? */
#pragma once

#include "checks/check.h"

typedef struct {
    Strings paths;
    const char *sysroot, *destdir; /* or NULL */
    const char *library_path;      /* NULL: LD_LIBRARY_PATH, unless there is a sysroot */
    Strings host_programs;
    Strings gpus; /* such as "sm_90", or "native" */
    Strings allowed, allow_files;
    bool is_self_contained, warnings_are_errors;
} AuditOptions;

/* False for wrong usage, or for a named input that cannot be read. */
bool audit_run(const Check *check, const AuditOptions *options, Error *error);
