/* Parses symbol names: C, Fortran, Itanium and MSVC C++, mangled or already demangled. */
#pragma once

#include "base/str.h"

typedef enum { LINKAGE_C, LINKAGE_CXX, LINKAGE_MSVC_CXX } Linkage;

typedef struct {
    const char *raw;
    Linkage linkage;
    const char *readable;   /* "void gpu::fill<float>(float*)"; a C name without its decoration */
    const char *qualified;  /* "gpu::fill" */
    const char *identifier; /* "fill"; for an operator or a vtable, its class */
    bool is_template;
} SymbolName;

/* Parses NAME, which may be mangled, decorated as on Windows (__imp_f, _f@8), or demangled. */
SymbolName parse_symbol_name(Arena *arena, const char *name);

/* Returns the demangled form of an Itanium C++ name, or NULL if NAME is not one. */
const char *demangle(Arena *arena, const char *name);

/* Returns the explicit instantiation, as a C++ statement, of the template instance NAME. */
const char *instantiation_of(Arena *arena, const SymbolName *name);

/* Returns the length of NAME without suffixes such as _v2 and _ptsz, which headers add. */
size_t unversioned_length(const char *name, size_t length);
