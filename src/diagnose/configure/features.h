/*
 * The features that a configure step can be asked to enable: CUDA, and the other packages of an MPI
 * stack.
 */
#pragma once

#include "base/str.h"

/* The lists are separated by spaces, and start with the main item. */
typedef struct {
    const char *title;
    const char *names;     /* its names in options, macros and variables, in lower case */
    const char *headers;   /* as in an #include */
    const char *libraries; /* as in -lNAME */
} Feature;

typedef struct {
    const Feature *at;
    size_t len;
} FeatureList;

FeatureList known_features(void);
bool feature_is_cuda(const Feature *feature);

/* Returns the runs of letters and digits in TEXT, in lower case. */
Strings text_words(Arena *arena, const char *text);
/* Like text_words(), without words such as "have" and "support": "cuda" for BUILD_CUDA_BACKEND. */
Strings switch_words(Arena *arena, const char *name);

/* The next five return NULL if there is no such feature. */
const Feature *feature_named(const char *word);
const Feature *feature_of_header(const char *header);
const Feature *feature_of_library(const char *name);
/* Returns the first feature that TEXT mentions by its name, a header or a library. */
const Feature *feature_mentioned(Arena *arena, const char *text);
/*
 * Returns the feature that a macro, conditional, option or summary line turns on as a whole:
 * HAVE_CUDA, OPAL_cuda_support, "CUDA support". HAVE_CUDA_H and USING_INTERNAL_PMIX do not count.
 */
const Feature *feature_of_switch(Arena *arena, const char *name);

/* Returns the argument that requires FEATURE. Returns NULL if none does, or if one disables it. */
const char *feature_request(Arena *arena, const Feature *feature, const Strings *arguments);
