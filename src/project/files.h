/* The files of the project around the current folder, found by a bounded walk. */
#pragma once

#include "base/context.h"
#include "base/map.h"

#define OBJECT_FILES "*.o *.obj"
#define LIBRARY_FILES "*.so *.so.[0-9]* *.a *.lib"
#define HEADER_FILES "*.h *.hh *.hpp *.hxx *.cuh *.inl *.inc"
#define FORTRAN_FILES "*.[fF] *.[fF][0-9][0-9] *.for"
#define SOURCE_FILES "*.c *.cc *.cpp *.cxx *.c++ *.C *.cu *.[sS] *.i *.ii " FORTRAN_FILES

typedef struct {
    Strings libraries, objects, sources; /* nearest first */
    Map by_name;       /* from a base name, and from a source's stem, to Strings */
    bool is_cut_short; /* there are more entries than the bound */
} ProjectFiles;

/*
 * Those in the current folder, in the folders above it that belong to the same project, in its
 * source tree, and beside the INPUTS of a command. ROOTS are the project's, or NULL if unknown.
 */
ProjectFiles project_files(const Context *context, const Strings *inputs, const Strings *roots);

/* Those below DIR alone. */
ProjectFiles project_files_below(const Context *context, const char *dir);

/* Whether it belongs to the system or the compiler, and so to no project. */
bool is_system_path(const char *path);
