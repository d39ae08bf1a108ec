/* `cuda-probe link`. */
#include "checks/link/link.h"
#include "cli/command.h"

static bool run_link(const Check *check, Invocation *invocation, Error *error)
{
    if (!invocation->after_dashes.len)
        return fail(error, "no command to run; usage: cuda-probe link -- COMMAND...");
    invocation->is_transparent = invocation->output == OUTPUT_TEXT;
    return check_link(check, &invocation->after_dashes, invocation->is_transparent,
                      &invocation->transparent_status, error);
}

const Command link_command = {
    .name = "link",
    .summary = "Run this link. If it fails: why, and which command works?",
    .synopsis = "-- COMMAND...",
    .description =
        "Runs COMMAND as given. If it is a link and fails, reads its inputs, names the\n"
        "cause, and tries changed commands in a scratch directory until one links.\n"
        "\n"
        "In text form COMMAND keeps its output and exit status, and the diagnosis goes\n"
        "to standard error, so that it can be a launcher. For a whole build, see `build`.\n"
        "  cmake -DCMAKE_CXX_LINKER_LAUNCHER='cuda-probe;link;--' .",
    .keeps_after_dashes = true,
    .run = run_link,
};
