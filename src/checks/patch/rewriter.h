/* Gathers the replacements for one source, and makes edits of them that keep to its style. */
#pragma once

#include "checks/patch/source_text.h"
#include "diagnose/api_changes.h"

typedef struct {
    TokenRange use; /* the whole name, call or expression that it is part of */
    Extent extent;
    const char *text;
    const char *condition; /* of an #if that chooses between the new and the old lines; or NULL */
} Replacement;

/* One with nothing but a source has no replacements yet. */
typedef struct {
    const SourceText *source;
    VEC(Replacement) replacements;
    Map helpers; /* by name */
} Rewriter;

void rewriter_replace(Rewriter *rewriter, Replacement replacement);
/* Has HELPER defined where USE sees it, and returns the name that it has in this source. */
const char *rewriter_use_helper(Rewriter *rewriter, const SourceHelper *helper, const Token *use);

/* Adds the edits to FIX. */
void rewriter_finish(const Rewriter *rewriter, Fix *fix);
