#include "system/mpi.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"

#include <stdlib.h>
#include <unistd.h>

/* The first is for Open MPI, MPICH and their derivatives, and the second for Cray's cc. */
static const char *const query_options[] = {"-show", "--cray-print-opts=all"};

static const char *const wrapper_patterns[] = {"mpicc", "mpicc.*", "mpiicx", "mpiicc"};

bool mpi_query(const Context *context, const char *wrapper, Strings environment, Mpi *mpi)
{
    Arena *arena = context->arena;
    array_each (option, query_options) {
        const Process process = {strings_of(arena, wrapper, *option), .environment = environment};
        Outcome outcome;
        Error ignored;
        if (process_run(context, arena, &process, &outcome, &ignored) && !outcome.status) {
            *mpi = mpi_parse_command(arena, outcome.out);
            mpi->wrapper = wrapper;
            return true;
        }
    }
    return false;
}

Strings mpi_wrappers(Arena *arena)
{
    const char *search = getenv("PATH");
    const Strings dirs = str_split(arena, search ? search : "", ":");
    Strings wrappers = {0}, seen = {0};
    array_each (pattern, wrapper_patterns) {
        vec_each (dir, &dirs) {
            const Strings found = file_glob_under(arena, *dir, *pattern);
            vec_each (path, &found) {
                const char *real = path_real(arena, *path);
                if (real && access(real, X_OK) == 0 && !strings_contain(&seen, real)) {
                    vec_push(arena, &seen, real);
                    vec_push(arena, &wrappers, *path);
                }
            }
        }
    }
    return wrappers;
}
