/*
 * Finds the origin of a flag that reached a command through configure or through an included file.
 */
#pragma once

#include "project/project.h"

/*
 * Returns copies of FIX, each with the edits that carry it out in one build file, most likely
 * first. Returns none unless FIX changes or replaces a flag. USER is the file whose command failed,
 * or NULL.
 */
Fixes project_search_for_flag(Project *project, const char *user, const Fix *fix);
