/* Reads the metadata of a deb. */
#pragma once

#include "package/distribution.h"

/*
 * Parses one paragraph of a control file or of dpkg's status file into DISTRIBUTION, and advances
 * *TEXT past it. Returns false if the paragraph says that the package is not installed.
 */
bool deb_read_control(Arena *arena, const char **text, Distribution *distribution);
