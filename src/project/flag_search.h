/* Finds a flag that has come to a command by way of configure, or of a file that is included. */
#pragma once

#include "project/project.h"

/*
 * Copies of FIX, each with the edits that carry it out in one build file, the likeliest first. None
 * unless FIX changes or replaces a flag. USER is the file whose command has failed, or NULL.
 */
Fixes project_search_for_flag(Project *project, const char *user, const Fix *fix);
