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
    {"only", "PATH", "check only this file, folder or component; repeatable"},
    {0},
};

const Command predict_command = {
    .name = "predict",
    .summary = "Will this tree build? If not, what do I change or configure?",
    .synopsis = "[TREE] [-- ARGS...]",
    .description =
        "Finds what will not compile, link or load in TREE (default: .), which is never\n"
        "written to. In a build folder of Automake, CMake, Meson, Ninja or Make, it tries\n"
        "a few compiles and links in a scratch copy; ARGS are targets and variables.\n"
        "An Automake tree is also read before configure, whose arguments ARGS then are.",
    .options = options,
    .most_operands = 1,
    .keeps_after_dashes = true,
    .makes_patches = true,
    .run = run,
};
