/* Checks the directories that a configure line names with --with-NAME=DIR. No program is run. */
#pragma once

#include "diagnose/configure/features.h"

typedef struct {
    const char *argument;
    const char *name;       /* the package: "ucx" for --with-ucx-libdir */
    const Feature *feature; /* or NULL */
    const char *problem;    /* "/opt/ucx has no ucp/api/ucp.h" */
} BadFolder;

typedef VEC(BadFolder) BadFolders;

/*
 * Returns the directories that do not exist, or lack their feature's header or library. Relative
 * paths start at DIR.
 */
BadFolders bad_folders_in(Arena *arena, const Strings *arguments, const char *dir);
