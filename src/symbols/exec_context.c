/* Finds and runs programs in the directory and environment of a build command. */
#include "symbols/exec_context.h"

#include "base/environment.h"
#include "base/file.h"
#include "base/path.h"

/* The variables that compilers, their drivers and MPI wrappers are known to read. */
#define COMPILER_VARIABLES                                                                         \
    "PATH=* LD_* *PATH=* GCC_* CLANG_* CCC_* NVCC* CUDA* PTXAS* CICC* INCLUDES=* OMPI_* OPAL_* "   \
    "MPICH_* I_MPI_* CRAY* PE_* NIX_* SDKROOT=* LANG=* LC_* DEPENDENCIES_OUTPUT=* "                \
    "SOURCE_DATE_EPOCH=*"

const char *exec_find_program(const ExecContext *exec, const char *name)
{
    return path_find_program_in(exec->arena, name, environment_get(&exec->environment, "PATH"),
                                exec->dir);
}

bool exec_is_script(const ExecContext *exec, const char *program)
{
    Bytes bytes;
    Error ignored;
    const char *path = exec_find_program(exec, program);
    return !path || !file_map(exec->arena, path, &bytes, &ignored) || !bytes.size ||
           *bytes.data == '#';
}

bool exec_run(const ExecContext *exec, Strings argv, Outcome *outcome, Error *error)
{
    Arena *arena = exec->arena;
    const Process process = {argv, .program = exec_find_program(exec, argv.at[0]), .dir = exec->dir,
                             .whole_environment = &exec->environment};
    *outcome = (Outcome){0};
    if (process.program && process_run(exec->context, arena, &process, outcome, error))
        return true;
    outcome->status = STATUS_NOT_FOUND;
    return !outcome->has_timed_out;
}

Strings exec_compiler_variables(const ExecContext *exec)
{
    Strings variables = {0};
    vec_each (variable, &exec->environment)
        if (name_matches(*variable, COMPILER_VARIABLES))
            vec_push(exec->arena, &variables, *variable);
    strings_sort_unique(&variables);
    return variables;
}
