/* Words a fix for the build files of the project that a command was run for, if there is one. */
#pragma once

#include "checks/link/search.h"

/* USER is the file of LINE's that needs FIX, or NULL. What the command needs of FIX stays. */
void place_in_project(const LinkSearch *search, const CommandLine *line, const char *user,
                      Fix *fix);
