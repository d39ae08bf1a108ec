/* `cuda-probe predict`. */
#include "checks/patch/patch.h"
#include "checks/predict/predict.h"
#include "cli/command.h"
#include "cli/options.h"

enum { MAX_CACHE_MIB = 1 << 20 };

static bool run(const Check *check, Invocation *invocation, Error *error)
{
    const bool is_quick = option_given(invocation, "quick"),
               is_all = option_given(invocation, "all");
    PredictRequest request = {
        .dir = invocation->operands.len ? invocation->operands.at[0] : ".",
        .configure_args = invocation->after_dashes,
        .only = option_values(check->arena, invocation, "only"),
        .depth = is_quick ? DEPTH_QUICK
                 : is_all ? DEPTH_ALL
                          : DEPTH_USUAL,
        .skips_cache = option_given(invocation, "no-cache"),
        .runs_configure = option_given(invocation, "configure"),
        .skips_search = invocation->output == OUTPUT_PATCH,
    };
    if (is_quick && is_all)
        return fail(error, "--quick and --all exclude each other");
    if (!option_number(invocation, "cache-size", MAX_CACHE_MIB, &request.cache_mib, error))
        return false;
    if (!predict(check, &request, error))
        return false;
    if (invocation->output == OUTPUT_PATCH)
        patch_report(check, &request);
    return true;
}

static const Option options[] = {
    {"configure", NULL, "run configure with ARGS too, and correct a failing line"},
    {"quick", NULL, "compile few units, and only preprocess the others"},
    {"all", NULL, "compile every unit as planned, even if up to date"},
    {"only", "PATH", "check only this file, directory or component; repeatable"},
    {"no-cache", NULL, "neither read nor write the cache of objects"},
    {"cache-size", "MIB", "keep the cache below this size (default: 1024)"},
    {0},
};

const Command predict_command = {
    .name = "predict",
    .summary = "Will this tree build? If not, what do I change or configure?",
    .synopsis = "[TREE] [-- ARGS...]",
    .description =
        "Finds what will not compile, link or load in TREE (default: .), which is never\n"
        "written to. In a build directory of Automake, CMake, Meson, Ninja or Make, it\n"
        "runs the build in a private view with cheap compiles, and passes ARGS to make.\n"
        "In an unconfigured Automake tree it reads the sources; ARGS are for configure.\n"
        "With --configure, it runs ./configure, cmake or meson setup in that view first.",
    .options = options,
    .max_operands = 1,
    .keeps_after_dashes = true,
    .makes_patches = true,
    .run = run,
};
