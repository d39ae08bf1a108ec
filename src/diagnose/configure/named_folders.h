/* The folders that a configure line names with --with-NAME=DIR. Nothing is run. */
#pragma once

#include "diagnose/configure/features.h"

typedef struct {
    const char *argument;
    const char *name;       /* of the package: "ucx" for --with-ucx-libdir */
    const Feature *feature; /* or NULL */
    const char *problem;    /* "/opt/ucx has no ucp/api/ucp.h" */
} BadFolder;

typedef VEC(BadFolder) BadFolders;

/* Those that are absent, or lack their feature's header or library. Relative ones start at DIR. */
BadFolders bad_folders_in(Arena *arena, const Strings *arguments, const char *dir);
