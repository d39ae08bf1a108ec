/* GNU make as the tool that builds a tree, whoever wrote its makefiles. */
#pragma once

#include "project/tree.h"

#define MAKEFILE_NAMES "GNUmakefile makefile Makefile"

/* The text after NAME= on the first line of MAKEFILE that starts so, unexpanded; or "". */
const char *make_variable(Arena *arena, const char *makefile, const char *name);

/* As BuildSystem.command. */
bool make_command(Project *project, Strings *argv, Error *error);
