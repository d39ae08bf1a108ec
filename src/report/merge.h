/* One finding for each root cause. */
#pragma once

#include "report/report.h"

/*
 * Merges the findings that one change would mend: those with the same root, and those whose first
 * fix makes the same edits or is the same change to a link. The first keeps its place, and lists
 * the others as affected. REPORT must be sorted.
 */
void report_merge_causes(Report *report);

/* Lists the step or the file of OTHER among those that FINDING affects. */
void finding_add_affected(Arena *arena, Finding *finding, const Finding *other);
