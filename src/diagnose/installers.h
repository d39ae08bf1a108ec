/* Fixes for a file that the user did not build, in the terms of the tool that installed it. */
#pragma once

#include "package/distribution.h"
#include "report/report.h"

typedef struct {
    const Distribution *owner; /* of the file at fault: a wheel or a conda package */
    /* The rest is optional. */
    const char *missing_library;
    const Distribution *provider; /* of the library that does not fit it */
    const char *shadowing_dir;    /* of LD_LIBRARY_PATH, whose library hides the environment's */
    const char *system_library;   /* the one that does not fit it, if it is the system's own */
} InstalledFault;

/* Whether the user has it from others, and cannot be told to change how it is built. */
bool distribution_is_foreign(const Distribution *distribution);

Fixes installer_fixes(Arena *arena, Cause cause, const InstalledFault *fault);
/* "pip install 'x[extra]'", "conda install y", or the like. */
const char *installer_command(Arena *arena, const Distribution *owner, const Relation *relation);
/* The same for a package by its name, which may have a version after it. */
const char *installer_install(Arena *arena, const Distribution *owner, const char *spec);
/* "torch 2.4.1 (pip)" */
const char *installer_title(Arena *arena, const Distribution *distribution);
