/* `cuda-probe build`. */
#include "checks/build/build.h"
#include "checks/patch/patch.h"
#include "cli/command.h"

static bool run(const Check *check, Invocation *invocation, Error *error)
{
    if (!invocation->after_dashes.len)
        return fail(error, "no command to run; usage: cuda-probe build -- COMMAND...");
    BuiltTree tree = {0};
    if (!check_build(check, &invocation->after_dashes, invocation->output != OUTPUT_TEXT, &tree,
                     error))
        return false;
    if (invocation->output != OUTPUT_PATCH)
        return true;
    /* An up-to-date build links nothing, so a module that fails to load is found by predict. */
    const PredictRequest request = {tree.dir, .configure_args = tree.make_variables};
    if (tree.was_up_to_date && tree.dir && !predict(check, &request, error))
        return false;
    patch_report(check, &request);
    return true;
}

const Command build_command = {
    .name = "build",
    .summary = "Run this build. What failed in it, and will what it made load?",
    .synopsis = "-- COMMAND...",
    .description = "Runs any build as given, explains each compile and link that fails in it, and\n"
                   "audits the programs and modules that it made. CC and the build files stay as\n"
                   "they are:\n"
                   "  cuda-probe build -- make -j8\n"
                   "  cuda-probe build -- pip wheel .\n"
                   "  cuda-probe build --format=patch -- cmake --build build | patch -p1",
    .keeps_after_dashes = true,
    .makes_patches = true,
    .run = run,
};
