/* What a tree's Makefile.am files say that a source is for: a test, or a feature with an option. */
#pragma once

#include "checks/predict/prediction.h"

typedef struct {
    const Prediction *prediction;
    Map uses; /* from a source's absolute path to the targets that list it; made at the first call
               */
} Features;

/* Paths are from the top of the tree. */

/* Whether only tests and examples are built from PATH. */
bool features_is_test(Features *features, const char *path);
/* The flag that turns off the conditional under which PATH is built, and its FEATURE; or NULL. */
const char *features_flag_without(Features *features, const char *path, const char **feature);
