/* Finds this machine's MPI compiler wrappers, and queries them for their compiler and libraries. */
#pragma once

#include "base/context.h"

typedef struct {
    const char *wrapper;
    const char *compiler; /* the compiler that it runs, or NULL if it does not print one */
    Strings library_dirs;
    Strings libraries; /* the NAME of each -lNAME */
} Mpi;

/*
 * Runs WRAPPER, which is a path or a name on PATH, to fill in MPI. ENVIRONMENT is as in Process.
 * Returns false if the wrapper accepts none of the known query options.
 */
bool mpi_ask(const Context *context, const char *wrapper, Strings environment, Mpi *mpi);
/* Parses the command line that `mpicc -show` prints. */
Mpi mpi_parse_command(Arena *arena, const char *command);

/* Returns the distinct C wrappers on PATH, such as mpicc and mpicc.mpich. */
Strings mpi_wrappers(Arena *arena);
