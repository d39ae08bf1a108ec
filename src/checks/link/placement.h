/* Words a fix for the build files of the project that a command belongs to, if there is one. */
#pragma once

#include "checks/link/search.h"

/*
 * Sets the target, edits and text of FIX, and keeps the members that apply it to the command. USER
 * is the input of LINE that needs FIX, or NULL.
 */
void place_in_project(const LinkSearch *search, const CommandLine *line, const char *user,
                      Fix *fix);
