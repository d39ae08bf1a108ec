/* Rewrites a source for the headers that have refused it. */
#pragma once

#include "project/project.h"

/*
 * The edits that carry out FIXES in the file at PATH. Each is a FIX_PORT_SOURCE or a
 * FIX_ADD_INCLUDE, whose target has the line that a compiler has refused, or 0.
 */
TextEdits port_source(Project *project, const char *path, const Fixes *fixes);
