/* Failures for want of a file that the build itself makes, or should have made. */
#pragma once

#include "runner/processes.h"

/* The file that FAILURE lacked, if it has been made since; else NULL. */
const char *failure_late_input(Arena *arena, const BuildFailure *failure);

/*
 * Whether it lacked a file that an earlier failure has kept from being made. UNMADE has the base
 * names of the files that the build tool wanted and that are absent.
 */
bool failure_lacks_unmade_file(Arena *arena, const BuildFailure *failure, const Map *unmade);
