/* Ports a source to the installed version of CUDA, MPI or another library. */
#pragma once

#include "project/project.h"

/*
 * Returns the edits that apply FIXES to the file at PATH. Each fix is a FIX_PORT_SOURCE or a
 * FIX_ADD_INCLUDE, and its target holds the line of the compiler's error, or 0.
 */
TextEdits port_source(Project *project, const char *path, const Fixes *fixes);
