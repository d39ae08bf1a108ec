/*
 * `cuda-probe` without a command: runs toolchain, and then predict if this directory is a project.
 */
#include "checks/predict/predict.h"
#include "checks/toolchain/toolchain.h"
#include "cli/command.h"
#include "project/project.h"

static void add_prediction(const Check *check)
{
    /* predict gets its own report, because it derives its advice from all the findings in it. */
    Check own = *check;
    own.report = report_create(check->arena);
    Report *whole = check->report;
    Error error;
    if (!predict(&own, &(PredictRequest){.dir = "."}, &error)) {
        report_unchecked(whole, "this tree", error.text);
        return;
    }
    report_take_findings(whole, own.report);
    whole->configure_flags = own.report->configure_flags;
    whole->remedy_lead = own.report->remedy_lead;
    whole->remedy = own.report->remedy;
    if (own.report->coverage)
        whole->coverage = str_format(check->arena, "%s %s", whole->coverage, own.report->coverage);
}

static bool run(const Check *check, Invocation *invocation, Error *error)
{
    (void)invocation;
    if (!toolchain_check(check, &(ToolchainRequest){0}, error))
        return false;
    if (project_is_at(check->arena, "."))
        add_prediction(check);
    return true;
}

static const Option options[] = {
    {"version", NULL, "show the release, and which GPUs it was built for"},
    {0},
};

const Command bare_command = {
    .name = "[COMMAND]",
    .synopsis = "[ARGUMENT...]",
    .description = "With no command: toolchain, then predict if this directory is a tree.",
    .options = options,
    .run = run,
};
