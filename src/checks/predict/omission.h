/* Advises leaving out the broken parts that nothing else needs. */
#pragma once

#include "checks/predict/prediction.h"

/* What a configured tree knows better than its text. */
typedef struct {
    bool (*is_built)(const void *data, const Source *source);
    /* A source outside PART whose object takes a symbol from it, or NULL. May itself be NULL. */
    const char *(*dependent)(const void *data, const char *part);
    const void *data;
} BuildFacts;

/* Reads the components of the report's errors, and says of those that must stay why. */
void advise_omissions(const Prediction *prediction, const BuildFacts *facts);

/* A framework's table of its components shrinks with the flag, so it does not count as a need. */
bool is_registration(const char *name, const char *user_part);
