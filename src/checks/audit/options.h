/* The options of an audit. */
#pragma once

#include "base/map.h"
#include "base/str.h"

/* Where the link of a file has found its libraries. */
typedef struct {
    const char *dir; /* that it ran in */
    Strings library_dirs;
} LinkPlaces;

typedef struct {
    Strings paths;
    const char *sysroot, *destdir; /* or NULL */
    const char *library_path;      /* NULL: LD_LIBRARY_PATH, unless there is a sysroot */
    Map link_places; /* by the file's real path. They come first in library_path for that file */
    Strings host_programs;
    Strings gpus; /* such as "sm_90", or "native" */
    Strings allowed, allow_files;
    bool is_self_contained, warnings_are_errors;
} AuditOptions;
