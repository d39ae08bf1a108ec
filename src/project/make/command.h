/* GNU make as the build tool, whichever system wrote the makefiles. */
#pragma once

#include "project/tree.h"

#define MAKEFILE_NAMES "GNUmakefile makefile Makefile"

/* Returns the unexpanded value on the first line of the text MAKEFILE that assigns NAME, or "". */
const char *make_variable(Arena *arena, const char *makefile, const char *name);

/* Implements BuildSystem.command. The MAKE environment variable can name another program. */
bool make_command(Project *project, Strings *argv, Error *error);
