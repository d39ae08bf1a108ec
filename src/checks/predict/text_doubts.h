/*
 * The ways in which a name may get defined that the text's link does not see: by the linker, an
 * outside library, a generator, or a macro that we cannot expand.
 */
#pragma once

#include "checks/predict/text_link.h"

typedef struct {
    const TextPlan *plan;
    Arena *arena;
    size_t definition_count;
    Map prefixes;          /* how the names that the tree defines start, each to its Prefix */
    Map spelled_elsewhere; /* the undefined names, in lower case: whether another file has each */
    Strings configure_texts;
    bool may_compile_c_as_cxx;
    Strings macro_flags; /* the -DNAME=VALUE in any build file */
    VEC(const TextUnit *) unsure_units;
    SourceList versioning_sources; /* those that speak of .symver */
    bool has_sought_versions;
} TextDoubts;

TextDoubts text_doubts_create(const TextPlan *plan);

/* Whether NEED, with a TextDoubts for DATA, is for the tree to define, and not for another library.
 */
bool is_own_name(void *data, const TextNeed *need);

/* Reads what is needed to tell of all of LINK's names. */
void text_doubts_prepare(TextDoubts *doubts, const TextLink *link);

/* What may define that name after all; NULL if nothing can. */
const char *text_doubt(TextDoubts *doubts, const TextUndefined *undefined);
