/* Finds the command that a compiler wrapper would run, so that the front end can replace it. */
#pragma once

#include "symbols/exec_context.h"
#include "symbols/memo.h"

/*
 * Returns the underlying compile if LINE's driver is an Open MPI wrapper, and LINE otherwise.
 * MPICH's wrapper is a script, so the tracer sees the compiler that it starts. Thread-safe.
 */
CommandLine without_mpi_wrapper(Memo *commands, const ExecContext *exec, const CommandLine *line);

/* For nvcc -E, returns a C++ compile with the host compiler's options. Returns LINE on failure. */
CommandLine without_nvcc(const ExecContext *exec, const CommandLine *line);
