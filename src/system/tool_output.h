/* Parses what MPI wrappers and nvcc print about themselves. mpi.c and nvcc.c run them. */
#pragma once

#include "base/str.h"

typedef struct {
    const char *wrapper;
    const char *compiler; /* the compiler that it runs, or NULL if it does not print one */
    Strings library_dirs;
    Strings libraries; /* the NAME of each -lNAME */
} Mpi;

/* Parses the command line that `mpicc -show` prints. */
Mpi mpi_parse_command(Arena *arena, const char *command);

typedef struct {
    const char *bin_dir; /* the directory of the real nvcc, even behind a wrapper */
    Strings include_dirs;
    Strings library_dirs; /* including the directory of stubs */
} NvccSetup;

/* Parses the output of `nvcc --dryrun`. Returns false if TEXT is not such output. */
bool nvcc_parse_dryrun(Arena *arena, const char *text, NvccSetup *setup);
