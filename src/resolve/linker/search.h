/* The linker's search for -lNAME. */
#pragma once

#include "binary/binary.h"

/* Returns the file names that -lNAME (or -l:FILE) tries in each directory, in order. */
Strings library_file_names(Arena *arena, const char *name, Format format, bool static_only);

/* Returns the first file in DIRS that -lNAME matches, whatever its architecture, or NULL. */
const char *library_find(Arena *arena, const Strings *dirs, const char *name, bool static_only);
