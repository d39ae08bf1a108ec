/* Collects the replacements for one source, and turns them into edits that match its style. */
#pragma once

#include "checks/patch/source_text.h"
#include "diagnose/api_changes.h"

typedef struct {
    TokenRange use; /* the whole name, call or expression that contains the extent */
    Extent extent;
    const char *text;
    const char *condition; /* for an #if that chooses between new and old code, or NULL */
} Replacement;

/* Initialize `source`, and zero the rest. */
typedef struct {
    const SourceText *source;
    VEC(Replacement) replacements;
    Map helpers; /* by name */
} Rewriter;

void rewriter_replace(Rewriter *rewriter, Replacement replacement);
/* Arranges for HELPER to be defined before USE, and returns its name in this source. */
const char *rewriter_use_helper(Rewriter *rewriter, const SourceHelper *helper, const Token *use);

/* Adds the edits for all replacements and helpers to FIX. */
void rewriter_finish(const Rewriter *rewriter, Fix *fix);
