/* Collects the edits that may fix the findings of a prediction. */
#pragma once

#include "project/patch.h"
#include "report/report.h"

typedef VEC(const Finding *) FindingList;

/* Edits that are kept or dropped together: a fix to the build files, or the port of a source. */
typedef struct {
    const char *key; /* equal for identical edits of identical text */
    TextEdits edits;
    FindingList faults; /* the findings that the edits should fix */
    Strings titles;     /* descriptions for the header of the patch */
    const char *source; /* the source that is ported or added to the build, or NULL */
    bool is_port;
} Change;

typedef VEC(Change) Changes;

/*
 * Returns the most promising change for each finding of REPORT, skipping those whose keys are in
 * REJECTED. REPORT, and the offsets of the edits, refer to PROJECT with PATCH applied. PASSED lists
 * the sources that compile.
 */
Changes changes_for(const Project *project, const Patch *patch, const Report *report,
                    const Strings *passed, const Map *rejected);
