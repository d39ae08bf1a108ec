/* `cuda-probe diff`. */
#include "checks/diff/diff.h"
#include "cli/command.h"

static const Option options[] = {
    {"used-by", "PATH", "find the files in PATH that would break; may be repeated"},
    {0},
};

static bool run(const Check *check, Invocation *invocation, Error *error)
{
    const DiffOptions settings = {
        .old_path = invocation->operands.at[0],
        .new_path = invocation->operands.at[1],
        .users = option_values(check->arena, invocation, "used-by"),
        .wants_json = invocation->output == OUTPUT_JSON || option_given(invocation, "save-json"),
    };
    return diff_run(check, &settings, error);
}

const Command diff_command = {
    .name = "diff",
    .summary = "What does this upgrade remove, and whom does it break?",
    .synopsis = "OLD NEW",
    .description = "Compares two libraries, or all the libraries of two directories. It warns of\n"
                   "removed symbols, version nodes, kernels and GPU architectures, and names\n"
                   "their successors.",
    .options = options,
    .min_operands = 2,
    .max_operands = 2,
    .run = run,
};
