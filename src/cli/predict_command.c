#include "checks/patch/patch.h"
#include "checks/predict/predict.h"
#include "cli/command.h"

static bool run(const Check *check, Invocation *invocation, Error *error)
{
    const PredictRequest request = {
        .dir = invocation->operands.len ? invocation->operands.at[0] : ".",
        .configure_args = invocation->after_dashes,
        .only = option_values(check->arena, invocation, "only"),
        .checks_all = option_given(invocation, "all"),
    };
    if (!predict(check, &request, error))
        return false;
    if (invocation->output == OUTPUT_PATCH)
        patch_report(check, &request);
    return true;
}

static const Option options[] = {
    {"all", NULL, "compile every unit, and trust no text"},
    {"only", "PATH", "check only this file, folder or component; may be repeated"},
    {0},
};

const Command predict_command = {
    .name = "predict",
    .summary = "Will this source or build tree link? Which flag gets me past it?",
    .synopsis = "[TREE] [-- CONFIGURE-ARGS...]",
    .description =
        "Finds the parts of an Automake tree (default: .) that make will fail to link.\n"
        "Unconfigured, it reads the text and runs nothing; CONFIGURE-ARGS are those that\n"
        "you will use. Configured, it asks make for its plan and compiles a few files in\n"
        "a scratch folder. The tree is never written to.",
    .options = options,
    .most_operands = 1,
    .keeps_after_dashes = true,
    .makes_patches = true,
    .run = run,
};
