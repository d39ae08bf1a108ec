/* Which broken parts cannot be left out, since others need them. */
#pragma once

#include "checks/predict/prediction.h"

/* What a configured tree knows better than its text. */
typedef struct {
    bool (*is_built)(const void *data, const Source *source);
    /* A source outside PART whose object takes a symbol from it, or NULL. May itself be NULL. */
    const char *(*dependent)(const void *data, const char *part);
    const void *data;
} BuildFacts;

/* Adds those of PARTS that must stay to what ADVICE keeps, each with the reason. */
void keep_needed_parts(const Prediction *prediction, const BuildFacts *facts, const Strings *parts,
                       Advice *advice);

/* A framework's table of its components shrinks with the flag, so it does not count as a need. */
bool is_registration(const char *name, const char *user_part);
