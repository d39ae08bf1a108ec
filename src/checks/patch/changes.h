/* The edits that may mend the findings of a prediction. */
#pragma once

#include "project/patch.h"
#include "report/report.h"

typedef VEC(const Finding *) FindingList;

/* Edits that are kept or dropped together: those of one build fix, or the port of one source. */
typedef struct {
    const char *key; /* the same whenever the same edits are made of the same text */
    TextEdits edits;
    FindingList faults; /* that they should mend */
    Strings titles;     /* what they do, for people */
    const char *source; /* that is ported or added to the build; or NULL */
    bool is_port;
} Change;

typedef VEC(Change) Changes;

/*
 * For each finding of REPORT, the likeliest change whose key is not among the REJECTED. REPORT is
 * of PROJECT with PATCH, and the offsets of the edits are too. PASSED has the sources that compile.
 */
Changes changes_for(const Project *project, const Patch *patch, const Report *report,
                    const Strings *passed, const Map *rejected);
