/* The metadata of a deb. */
#pragma once

#include "package/distribution.h"

/*
 * Adds one paragraph of a control file or of dpkg's status file to DISTRIBUTION, and moves *TEXT
 * past it. False if it says that the package is not installed.
 */
bool deb_read_control(Arena *arena, const char **text, Distribution *distribution);
