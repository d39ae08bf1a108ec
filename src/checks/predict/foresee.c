#include "checks/predict/foresee.h"

#include "diagnose/verdict.h"

Finding *report_foreseen(const Survey *survey, const char *path, const Diagnostic *diagnostics,
                         size_t count)
{
    const Evidence evidence = {survey->check->context, survey->check->engine,
                               .certainty = CERTAINTY_PROVED};
    Diagnostics list = {0};
    for (size_t i = 0; i < count; i++)
        vec_push(survey->arena, &list, diagnostics[i]);
    const Findings findings = verdicts(&evidence, &list);
    if (!findings.len)
        return NULL;
    Finding *finding = report_add(survey->check->report, findings.at);
    finding->severity = SEVERITY_ERROR;
    finding->file = tree_relative(survey->tree, path);
    finding->component = tree_part_of(survey->arena, survey->tree, path);
    return finding;
}
