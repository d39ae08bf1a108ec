/* CUDA and the other packages of an MPI stack, which a configure step can be asked to use. */
#pragma once

#include "base/str.h"

/* Each list has spaces between its items, and the main one first. */
typedef struct {
    const char *title;
    const char *names;     /* what options, macros and variables call it, in lower case */
    const char *headers;   /* as in an #include */
    const char *libraries; /* as in -lNAME */
} Feature;

typedef struct {
    const Feature *at;
    size_t len;
} FeatureList;

FeatureList known_features(void);
bool feature_is_cuda(const Feature *feature);

/* The runs of letters and digits in TEXT, in lower case. */
Strings text_words(Arena *arena, const char *text);
/* The same without such words as "have" and "support": "cuda" for BUILD_CUDA_BACKEND. */
Strings switch_words(Arena *arena, const char *name);

/* Each of these gives NULL if there is none. */
const Feature *feature_named(const char *word);
const Feature *feature_of_header(const char *header);
const Feature *feature_of_library(const char *name);
/* The first that TEXT speaks of, by its name, a header or a library. */
const Feature *feature_mentioned(Arena *arena, const char *text);
/*
 * The one that a macro, a conditional, an option or a line of a summary turns on as a whole:
 * HAVE_CUDA, OPAL_cuda_support, "CUDA support". HAVE_CUDA_H and USING_INTERNAL_PMIX are no such.
 */
const Feature *feature_of_switch(Arena *arena, const char *name);

/* The one of a configure step's ARGUMENTS that demands FEATURE; NULL if none does, or one forbids.
 */
const char *feature_request(Arena *arena, const Feature *feature, const Strings *arguments);
