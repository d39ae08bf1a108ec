/* Recognizes failures caused by a missing file that the build itself should have made. */
#pragma once

#include "runner/processes.h"

/* If FAILURE lacked a file that the build has made since, returns its path. Otherwise NULL. */
const char *failure_late_input(Arena *arena, const BuildFailure *failure);

/*
 * Returns true if FAILURE lacked a file that was not made because of an earlier failure. UNMADE
 * holds the base names of the files that make or ninja looked for and that do not exist.
 */
bool failure_lacks_unmade_file(Arena *arena, const BuildFailure *failure, const Map *unmade);
