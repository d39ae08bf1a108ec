/* Detects source code that could compile differently with a reduced command. */
#pragma once

#include "symbols/memo.h"

/*
 * Returns the REDUCED_* flags (units.h) that could change the result of compiling SOURCE, which
 * reads the files at PATHS. Only the project's own files, those under ROOTS, are examined;
 * installed headers are assumed to work either way. KNOWN remembers each file's flags. Thread-safe.
 */
unsigned files_sensitivity(Memo *known, Arena *arena, const Strings *roots, const char *source,
                           const Strings *paths);
