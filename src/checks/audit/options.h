/* The options of an audit. */
#pragma once

#include "base/map.h"
#include "base/str.h"

/* The directories in which the link of one file found its libraries. */
typedef struct {
    const char *dir; /* the link's working directory */
    Strings library_dirs;
} LinkPlaces;

typedef struct {
    Strings paths;
    const char *sysroot, *destdir; /* or NULL */
    const char *library_path;      /* NULL means LD_LIBRARY_PATH, unless there is a sysroot */
    Map link_places; /* from a file's real path to LinkPlaces, which override library_path */
    Strings host_programs;
    Strings gpus; /* such as "sm_90", or "native" */
    Strings allowed, allow_files;
    bool is_self_contained, warnings_are_errors;
} AuditOptions;
