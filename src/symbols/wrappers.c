/* Queries Open MPI's wrappers with --showme, and nvcc with --dryrun. */
#include "symbols/wrappers.h"

#include "base/path.h"
#include "base/shell.h"
#include "command/edit.h"

#define PLACEHOLDER_SOURCE "cuda-probe-placeholder.c"

/* Returns the wrapper's command for PLACEHOLDER_SOURCE, or nothing if DRIVER is not Open MPI's. */
static Strings ask_mpi_wrapper(Arena *arena, const ExecContext *exec, const char *driver)
{
    const char *found = exec_find_program(exec, driver);
    const char *real = found ? path_real(exec->arena, found) : NULL;
    Outcome outcome;
    Error ignored; /* the original command will hit the same error */
    return real && str_eq(path_base(real), "opal_wrapper") &&
                   exec_run(exec,
                            strings_of(exec->arena, driver, "--showme", "-c", PLACEHOLDER_SOURCE),
                            &outcome, &ignored) &&
                   !outcome.status && strstr(outcome.out, " -c " PLACEHOLDER_SOURCE)
               ? str_split(arena, outcome.out, " \n")
               : (Strings){0};
}

CommandLine without_mpi_wrapper(Memo *commands, const ExecContext *exec, const CommandLine *line)
{
    Arena *arena = exec->arena;
    const char *driver = command_driver(line);
    if (!str_starts(path_base(driver), "mpi"))
        return *line;
    const Strings variables = exec_compiler_variables(exec);
    const char *key = str_format(arena, "%s\n%s",
                                 strchr(driver, '/') ? path_join(arena, exec->dir, driver) : driver,
                                 strings_join(arena, &variables, "\n"));
    pthread_mutex_lock(&commands->lock);
    Strings *pattern = map_get(&commands->results, key);
    if (!pattern) {
        pattern = memo_add(commands, key, Strings);
        *pattern = ask_mpi_wrapper(commands->arena, exec, driver);
    }
    pthread_mutex_unlock(&commands->lock);
    const Strings own = arguments_words(arena, line, &line->arguments);
    Strings argv = {0};
    vec_each (word, pattern) {
        if (str_eq(*word, PLACEHOLDER_SOURCE))
            strings_append(arena, &argv, &own);
        else if (!str_eq(*word, "-c"))
            vec_push(arena, &argv, *word);
    }
    return argv.len ? command_parse(arena, &argv, exec->dir) : *line;
}

/* A dry run prints each command after "#$". With -E, the only command is on the last line. */
CommandLine without_nvcc(const ExecContext *exec, const CommandLine *line)
{
    Arena *arena = exec->arena;
    Strings argv = command_with(arena, line, &line->arguments);
    Outcome outcome;
    Error ignored; /* nvcc will report it */
    vec_push(arena, &argv, "--dryrun");
    if (!exec_run(exec, argv, &outcome, &ignored) || outcome.status)
        return *line;
    const Strings lines = str_split(arena, outcome.err, "\n");
    const char *command = lines.len ? str_after(*vec_last(&lines), "#$ ") : NULL;
    if (!command || !strstr(command, " -E -x c++ "))
        return *line;
    argv = shell_split(arena, str_replace(arena, command, " -E -x c++ ", " -c "));
    return command_parse(arena, &argv, exec->dir);
}
