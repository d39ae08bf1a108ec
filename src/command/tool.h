/* What the name of a program or of a file says about it. */
#pragma once

#include "base/str.h"

typedef enum {
    TOOL_UNKNOWN,  /* some script, whose words are read as a compiler's */
    TOOL_COMPILER, /* gcc, clang, gfortran, an MPI wrapper, and all that take their options */
    TOOL_NVCC,
    TOOL_LINKER,
    TOOL_ARCHIVER,
    TOOL_LIBTOOL, /* reads some options, but is never a command's driver */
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
    FILE_OTHER, /* which a linker takes for a script */
    FILE_SOURCE,
    FILE_OBJECT,  /* Libtool's .lo too */
    FILE_LIBRARY, /* shared, static, or Libtool's .la */
} FileKind;

/* Folders, a target, a version and ".exe" may surround the name: /x/aarch64-linux-gnu-gcc-12. */
Tool tool_named(const char *program);
/* Only of compilers that we know by name, so that it can tell them from the words of a log. */
Language driver_language(const char *program);
/* ccache, env, a shell and their like, which run the rest of their command line. */
bool is_launcher(const char *program);

FileKind file_kind(const char *path);
Language source_language(const char *path);
