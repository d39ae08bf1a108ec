/* Shorthands by which the steps add facts and findings to their reports. */
#include "checks/toolchain/state.h"

void add_fact(Report *report, const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = str_vformat(report->arena, format, arguments);
    va_end(arguments);
    vec_push(report->arena, &report->facts, (Fact){label, .text = text});
}

Finding *add_finding(Report *report, Severity severity, Cause cause, Stage stage,
                     const char *message, const char *why, const char *fix)
{
    return report_add(report, &(Finding){.severity = severity,
                                         .cause = cause,
                                         .fails_at = stage,
                                         .message = message,
                                         .why = why,
                                         .fixes = manual_fixes(report->arena, fix)});
}

Finding *add_not_installed(Report *report, bool is_required, const char *message, const char *why,
                           const char *fix)
{
    return add_finding(report, is_required ? SEVERITY_ERROR : SEVERITY_NOTE, CAUSE_NOT_INSTALLED,
                       STAGE_CONFIGURE, message, why, is_required ? fix : NULL);
}

Severity severity_if(bool is_required)
{
    return is_required ? SEVERITY_ERROR : SEVERITY_WARNING;
}
