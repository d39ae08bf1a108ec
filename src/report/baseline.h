/* A baseline is an earlier JSON report. The findings that it contains do not fail a later run. */
#pragma once

#include "report/report.h"

typedef struct Baseline Baseline;

/* Returns NULL if PATH cannot be read, or is not a JSON report of this schema. */
Baseline *baseline_read(Arena *arena, const char *path, Error *error);

/*
 * Turns each finding that is entirely in the baseline into a note. A finding that is only partly in
 * it gets details that list the new parts.
 */
void baseline_apply(const Baseline *baseline, Report *report);
