/*
 * Prints a source with the example of each rewrite in the table of API changes. The argument picks
 * the rows: "cuda" for C with the toolkit, "cccl" for CUB and Thrust, or "mpi".
 */
#include "diagnose/api_changes.h"

#include <stdio.h>

static const char *group_of(const ApiChange *change)
{
    return name_matches(change->patterns, "cub.* <cub/* thrust.*") ? "cccl"
           : str_starts(change->patterns, "MPI")                   ? "mpi"
                                                                   : "cuda";
}

int main(int argc, char **argv)
{
    const char *group = argc == 2 ? argv[1] : "";
    const bool is_cccl = str_eq(group, "cccl");
    const ApiChanges changes = name_changes();
    puts(is_cccl                ? "#include <cub/cub.cuh>\n#include <thrust/functional.h>"
         : str_eq(group, "mpi") ? "#include <mpi.h>\n#include <stddef.h>"
                                : "#include <cudaTypedefs.h>\n#include <cuda_runtime_api.h>");
    vec_each (change, &changes) {
        const char *example = change->rewrite.example;
        if (!example || !str_eq(group_of(change), group))
            continue;
        if (*example == '#')
            puts(example);
        else
            printf("\n%sint example_%td(int n, size_t size)\n{\n    %s\n    return n;\n}\n",
                   is_cccl ? "__device__ " : "", change - changes.at, example);
    }
    return 0;
}
