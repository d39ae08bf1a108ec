/*
 * The ways in which a name may get defined that no unit shows: by the linker, an
 * outside library, a generator, or an unknown macro.
 */
#pragma once

#include "checks/predict/unconfigured/undefined.h"

typedef struct {
    const TextPlan *plan;
    Arena *arena;
    size_t definition_count;
    Map prefixes;          /* how the names that the tree defines start, each to its Prefix */
    Map spelled_elsewhere; /* the undefined names, in lower case: whether another file has each */
    Map in_headers; /* the undefined names: whether a header has a macro or definition of each */
    Strings generator_texts;
    bool may_compile_c_as_cxx;
} TextDoubts;

TextDoubts text_doubts_create(const TextPlan *plan);

/* Whether NEED, with a TextDoubts for DATA, is for the tree to define, and not for another library.
 */
bool is_own_name(void *data, const TextUse *need);

/* Reads what is needed to tell of all of the MISSING names. */
void text_doubts_prepare(TextDoubts *doubts, const TextMissing *missing);

/* What may define that name after all; NULL if nothing can. */
const char *text_doubt(TextDoubts *doubts, const TextUndefined *undefined);
