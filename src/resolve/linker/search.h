/* The linker's search for -lNAME. */
#pragma once

#include "binary/binary.h"

/* The files that -lNAME (or -l:FILE) may select in each folder, the preferred one first. */
Strings library_file_names(Arena *arena, const char *name, Format format, bool static_only);

/* The first of them that exists in DIRS, whatever it was built for; or NULL. */
const char *library_find(Arena *arena, const Strings *dirs, const char *name, bool static_only);
