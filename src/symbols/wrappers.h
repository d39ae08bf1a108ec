/* The command that a compiler's wrapper would run, so that the front end can take its place. */
#pragma once

#include "symbols/exec_context.h"
#include "symbols/memo.h"

/*
 * The compile that LINE comes to, if its driver is a wrapper of Open MPI; else LINE. MPICH's is a
 * script, which is followed to the compiler that it starts.
 */
CommandLine without_mpi_wrapper(Memo *commands, const CommandSetting *exec,
                                const CommandLine *line);

/* For nvcc -E: a compile of C++ with the options that it gives its host compiler; else LINE. */
CommandLine without_nvcc(const CommandSetting *exec, const CommandLine *line);
