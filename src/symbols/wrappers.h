/* The command that a compiler's wrapper would run, so that the front end can take its place. */
#pragma once

#include "base/map.h"
#include "symbols/exec_context.h"

#include <pthread.h>

/* A zeroed one, given an arena, is empty. Any thread may use it. */
typedef struct {
    Arena *arena;
    pthread_mutex_t lock;
    Map by_wrapper;
} WrapperCommands;

/*
 * The compile that LINE comes to, if its driver is a wrapper of Open MPI; else LINE. MPICH's is a
 * script, which is followed to the compiler that it starts.
 */
CommandLine without_mpi_wrapper(WrapperCommands *commands, const CommandSetting *exec,
                                const CommandLine *line);

/* For nvcc -E: a compile of C++ with the options that it gives its host compiler; else LINE. */
CommandLine without_nvcc(const CommandSetting *exec, const CommandLine *line);
