#include "symbols/exec_context.h"

#include "base/environment.h"
#include "base/file.h"
#include "base/path.h"

/* Those that compilers, their drivers and the wrappers of MPIs are known to read. */
#define COMPILER_VARIABLES                                                                         \
    "PATH=* LD_* *PATH=* GCC_* CLANG_* CCC_* NVCC* CUDA* PTXAS* CICC* INCLUDES=* OMPI_* OPAL_* "   \
    "MPICH_* I_MPI_* CRAY* PE_* NIX_* SDKROOT=* LANG=* LC_* DEPENDENCIES_OUTPUT=* "                \
    "SOURCE_DATE_EPOCH=*"

enum { STATUS_NOT_FOUND = 127 };

const char *setting_find_program(const CommandSetting *setting, const char *name)
{
    return path_find_program_in(setting->arena, name,
                                environment_get(&setting->environment, "PATH"), setting->dir);
}

bool setting_is_script(const CommandSetting *setting, const char *program)
{
    Bytes bytes;
    Error ignored;
    const char *path = setting_find_program(setting, program);
    return !path || !file_map(setting->arena, path, &bytes, &ignored) || !bytes.size ||
           *bytes.data == '#';
}

bool setting_run(const CommandSetting *setting, Strings argv, Outcome *outcome, Error *error)
{
    Arena *arena = setting->arena;
    const Process process = {argv, .program = setting_find_program(setting, argv.at[0]),
                             .dir = setting->dir, .whole_environment = &setting->environment};
    *outcome = (Outcome){0};
    if (process.program && process_run(setting->context, arena, &process, outcome, error))
        return true;
    outcome->status = STATUS_NOT_FOUND;
    return !outcome->has_timed_out;
}

bool setting_succeeds(const CommandSetting *setting, Strings argv)
{
    Outcome outcome;
    Error ignored; /* the build's own command will meet the same */
    return setting_run(setting, argv, &outcome, &ignored) && !outcome.status;
}

Strings setting_compiler_variables(const CommandSetting *setting)
{
    Strings variables = {0};
    vec_each (variable, &setting->environment)
        if (name_matches(*variable, COMPILER_VARIABLES))
            vec_push(setting->arena, &variables, *variable);
    strings_sort_unique(&variables);
    return variables;
}
