/* Finds this machine's MPI compiler wrappers, and queries them for their compiler and libraries. */
#pragma once

#include "base/context.h"
#include "system/tool_output.h"

/*
 * Runs WRAPPER, which is a path or a name on PATH, to fill in MPI. ENVIRONMENT is as in Process.
 * Returns false if the wrapper accepts none of the known query options.
 */
bool mpi_query(const Context *context, const char *wrapper, Strings environment, Mpi *mpi);

/* Returns the distinct C wrappers on PATH, such as mpicc and mpicc.mpich. */
Strings mpi_wrappers(Arena *arena);
