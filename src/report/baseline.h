/* An earlier JSON report, whose findings no longer fail a run. */
#pragma once

#include "report/report.h"

typedef struct Baseline Baseline;

/* NULL if PATH cannot be read, or holds no report. */
Baseline *baseline_read(Arena *arena, const char *path, Error *error);

/* Makes a note of each finding that is wholly in the baseline, and says what is new in the rest. */
void baseline_apply(const Baseline *baseline, Report *report);
