/* The MPIs on this machine, as their compiler wrappers describe them. */
#pragma once

#include "base/context.h"

typedef struct {
    const char *wrapper;
    const char *compiler; /* the one that it wraps; NULL if it does not say */
    Strings library_dirs;
    Strings libraries; /* the NAME of each -lNAME */
} Mpi;

/* Asks WRAPPER, a path or a name on PATH. ENVIRONMENT is as in Process. False if it does not
 * answer. */
bool mpi_ask(const Context *context, const char *wrapper, Strings environment, Mpi *mpi);
/* The same from the command line that `mpicc -show` prints. */
Mpi mpi_parse_command(Arena *arena, const char *command);

/* The C wrappers on PATH, such as mpicc and mpicc.mpich: each once, in the order of PATH. */
Strings mpi_wrappers(Arena *arena);
