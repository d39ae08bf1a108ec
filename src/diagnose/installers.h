/* Fixes for a file that came from a package, phrased as commands of pip, conda, apt or dnf. */
#pragma once

#include "package/distribution.h"
#include "report/report.h"

typedef struct {
    const Distribution *owner; /* the wheel or conda package that contains the faulty file */
    /* The rest is optional. */
    const char *missing_library;
    const Distribution *provider; /* the package of a library that is incompatible with the file */
    /* a directory in LD_LIBRARY_PATH that hides the environment's library */
    const char *shadowing_dir;
    const char *system_library; /* the incompatible library, if it belongs to the system */
} InstalledFault;

/* Returns whether others built the package, so that the user cannot change how it is built. */
bool distribution_is_third_party(const Distribution *distribution);

Fixes installer_fixes(Arena *arena, Cause cause, const InstalledFault *fault);
/* Returns the command that installs RELATION: "pip install 'x[extra]'", "conda install y". */
const char *installer_command(Arena *arena, const Distribution *owner, const Relation *relation);
/* Returns the command that installs SPEC, a package name that may be followed by a version. */
const char *installer_install(Arena *arena, const Distribution *owner, const char *spec);
/* Returns a description such as "torch 2.4.1 (pip)". */
const char *installer_title(Arena *arena, const Distribution *distribution);
