/* Classifies programs and files by their names. */
#pragma once

#include "base/str.h"

typedef enum {
    TOOL_UNKNOWN,  /* such as a script; its arguments are parsed as a compiler's */
    TOOL_COMPILER, /* gcc, clang, gfortran, MPI wrappers, and others with their options */
    TOOL_NVCC,
    TOOL_LINKER,
    TOOL_ARCHIVER,
    TOOL_LIBTOOL, /* has options of its own, but is never a command's driver */
} Tool;

typedef enum {
    LANGUAGE_NONE,
    LANGUAGE_C,
    LANGUAGE_CXX,
    LANGUAGE_CUDA,
    LANGUAGE_FORTRAN,
    LANGUAGE_ASSEMBLY,
} Language;

typedef enum {
    FILE_OTHER, /* a linker reads such a file as a linker script */
    FILE_SOURCE,
    FILE_OBJECT,  /* Libtool's .lo too */
    FILE_LIBRARY, /* shared, static, or Libtool's .la */
} FileKind;

/*
 * Classifies PROGRAM. A directory, target prefix, version suffix and ".exe" are ignored, as in
 * /x/aarch64-linux-gnu-gcc-12.
 */
Tool tool_named(const char *program);
/*
 * Returns the language of a well-known compiler, or else LANGUAGE_NONE. It is stricter than
 * tool_named(), so it can tell a compiler from the other words of a log.
 */
Language driver_language(const char *program);
/* Returns whether PROGRAM runs the rest of its command line, as ccache, env and shells do. */
bool is_launcher(const char *program);

/* These look only at the name of the file. */
FileKind file_kind(const char *path);
Language source_language(const char *path);
