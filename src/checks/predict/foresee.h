/* A diagnostic that a tool has yet to make is judged by the same rules as one that it has made. */
#pragma once

#include "checks/predict/survey.h"
#include "diagnose/diagnostic.h"

/* Reports what DIAGNOSTICS come to, as one error in the file at PATH. NULL if they come to nothing.
 */
Finding *report_foreseen(const Survey *survey, const char *path, const Diagnostic *diagnostics,
                         size_t count);
