/* Classifies files by their names. This is the only list of source-file suffixes. */
#pragma once

#include "base/str.h"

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

/* Returns what a compiler driver or a linker takes PATH for. A header is FILE_OTHER. */
FileKind file_kind(const char *path);
/* Returns the language in which a compiler driver compiles PATH, or LANGUAGE_NONE. */
Language source_language(const char *path);

/* Whether PATH is a source that people write, in any language, and not a preprocessor's output. */
bool is_compilable(const char *path);
bool is_header(const char *path);
/* Whether PATH is C, C++ or CUDA text: a source, a header, or an included part such as x.inc. */
bool is_c_family(const char *path);
/* Whether a build makes an object of PATH with another tool, such as flex or bison. */
bool is_generator_input(const char *path);
/* Returns the suffixes of C, CUDA and C++ sources, the most common first. */
Strings c_source_suffixes(Arena *arena);
