/* Finds the sources, objects and libraries of the project around the current directory. */
#pragma once

#include "base/context.h"
#include "base/map.h"

#define OBJECT_FILES "*.o *.obj"
#define LIBRARY_FILES "*.so *.so.[0-9]* *.a *.lib"

typedef struct {
    Strings libraries, objects, sources; /* nearest first */
    Map by_name; /* from the base name of a source or header, and a source's stem, to Strings */
    bool is_cut_short; /* the walk stopped at its limit on entries */
} ProjectFiles;

/*
 * Returns the files below the current directory, below its ancestors that belong to the same
 * project, in the project's source tree, and beside the INPUTS of a command. ROOTS are the
 * project's top directories, or NULL if they are not known.
 */
ProjectFiles project_files(const Context *context, const Strings *inputs, const Strings *roots);

/* Returns only the files below DIR. */
ProjectFiles project_files_below(const Context *context, const char *dir);

/* Whether PATH is in a library directory of the system or the compiler, and so in no project. */
bool is_system_path(const char *path);
