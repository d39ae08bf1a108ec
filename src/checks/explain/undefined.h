/* The causes of a log's undefined symbols. */
#pragma once

#include "checks/check.h"
#include "checks/explain/log.h"
#include "diagnose/verdict.h"

/* DIAGNOSTICS are all those of one STAGE. LOG_DIR is where the files of the link may lie. */
Findings explain_undefined(const Check *check, const Log *log, const char *log_dir,
                           const Diagnostics *diagnostics, Stage stage);
