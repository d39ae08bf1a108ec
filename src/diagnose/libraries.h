/*
 * Facts about well-known libraries: which one a symbol belongs to, which ones come with the GPU
 * driver, and which MPI implementation a library is.
 */
#pragma once

#include "binary/binary.h"

typedef enum {
    LIBRARY_TOOLKIT, /* part of the CUDA toolkit, or an add-on such as cuDNN or NCCL */
    LIBRARY_DRIVER,  /* comes with the GPU driver; the toolkit has at most a stub */
    LIBRARY_MPI,
    LIBRARY_RUNTIME, /* a compiler's runtime library */
    LIBRARY_FOREIGN, /* the runtime of a compiler that gcc and clang cannot replace */
    LIBRARY_SYSTEM,
} LibraryKind;

typedef struct {
    const char *name; /* as in -lNAME */
    LibraryKind kind;
    const char *title;    /* "the CUDA runtime" */
    const char *patterns; /* its symbols, as patterns for name_matches() */
    const char *advice;   /* a better way to link it than -lNAME, or NULL */
    const char *flag;     /* the compiler option that links it, or NULL */
} KnownLibrary;

/* Returns the library that SYMBOL belongs to, judging by the raw name alone; or NULL. */
const KnownLibrary *library_of_symbol(const char *symbol);
/* Like library_of_symbol(), but returns only libraries of the toolkit and the driver. */
const KnownLibrary *cuda_library_of_symbol(const char *symbol);
/* Returns the library that -lNAME or -lNAME_static refers to, or NULL. NAME may be NULL. */
const KnownLibrary *library_named(const char *name);

/* Returns "cudart" for /x/libcudart.so.13, libcudart.a or cudart.lib; NULL for a non-library. */
const char *library_name_of_file(Arena *arena, const char *file);

/* Returns whether the library with this file name or soname comes with the GPU driver. */
bool library_is_driver(const char *file);
/* Returns whether LIBRARY is a stub, which is only for linking and does nothing when loaded. */
bool library_is_stub(Arena *arena, const Binary *library);

/*
 * Returns "Open MPI", "MPICH" or "an unknown MPI", or NULL if LIBRARY is not an MPI. "MPICH"
 * includes Intel MPI, MVAPICH and Cray's MPI, which share its ABI.
 */
const char *mpi_flavour_of_library(const Binary *library);
/* Returns the MPI whose mpi.h makes programs refer to SYMBOL, or NULL. */
const char *mpi_flavour_of_symbol(const char *symbol);
