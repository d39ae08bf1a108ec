/*
 * What the compiler of one unit would see: which headers, which macros, and which branches. Only
 * the latest view of a tree is valid, since its marks are kept in the tree's own records.
 */
#pragma once

#include "source/expression.h"
#include "source/sources.h"

/* What the text does not say. */
typedef struct {
    const Strings *flags; /* the compile command, for its -D options; or NULL */
    bool is_configured;   /* the headers that configure writes are among the sources */
    /* For the macros that neither the tree nor the flags surely define; may be NULL. */
    MacroLookup *assume;
    void *data;
} Assumptions;

typedef struct {
    Sources *sources;
    Source *unit;
    const Assumptions *assumptions;
    unsigned number, branch_number;
    unsigned depth;
    SourceList fragments; /* the unit, and the files that it includes and that define something */
    bool is_cxx, has_computed_include, has_lost_include;
} View;

View view_open(Arena *arena, Sources *sources, Source *unit, const Assumptions *assumptions);

static inline Truth view_sees(const View *view, const Source *source)
{
    return source->view == view->number ? source->visibility : TRUTH_NO;
}

/* Whether the code in BRANCH is compiled, given that its file is read. */
Truth view_takes(View *view, Branch *branch);
/* Whether the compiler reads that entity. */
Truth view_has(View *view, const Meaning *meaning);

/* IDENTIFIER, with the fields that belong to a view made ready for this one. */
Identifier *view_identifier(const View *view, Identifier *identifier);

/* The meanings that the unit itself has, and then those that it might include. */
const Meaning *view_next_meaning(const View *view, Identifier *identifier, const Meaning *meaning);

#define view_each_meaning(meaning, view, identifier)                                               \
    for (const Meaning *(meaning) = NULL;                                                          \
         ((meaning) = view_next_meaning((view), (identifier), (meaning)));)
