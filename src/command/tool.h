/* Classifies programs by their names. */
#pragma once

#include "command/file_type.h"

typedef enum {
    TOOL_UNKNOWN,  /* such as a script; its arguments are parsed as a compiler's */
    TOOL_COMPILER, /* gcc, clang, gfortran, MPI wrappers, and others with their options */
    TOOL_NVCC,
    TOOL_LINKER,
    TOOL_ARCHIVER,
    TOOL_LIBTOOL, /* has options of its own, but is never a command's driver */
} Tool;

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
