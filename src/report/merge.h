/* Merges findings, so that a report has one for each root cause. */
#pragma once

#include "report/report.h"

/*
 * Merges the findings that one change would fix: those with the same `root`, and those whose first
 * fix makes the same edits or the same change to a link. The first finding of each group stays, and
 * lists the others as affected. REPORT must be sorted.
 */
void report_merge_causes(Report *report);

/* Adds the step of OTHER, or else its file, to FINDING's `affected` list. */
void finding_add_affected(Arena *arena, Finding *finding, const Finding *other);
